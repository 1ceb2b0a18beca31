import { useRef, useState } from 'preact/hooks';
import { MemoryRow } from '../../components/rows.js';
import { ErrorMessage } from '../../components/states.js';
import { completeName } from '../../lib/complete-name.js';
import { count, countMemories } from '../../lib/format.js';
import type { Query } from '../../lib/route.js';
import { useSession } from '../../lib/session.js';
import type { Memory } from '../../lib/types.js';
import { useAction } from '../../lib/use-action.js';
import { useKeys } from '../../lib/use-keys.js';
import { useQuery } from '../../lib/use-query.js';
import { RepairButtons } from '../../repairs/repair-buttons.js';
import { findMemories, MOST_MATCHES } from './find-memories.js';

interface Props {
  query: Query;
  shown: Memory[];
  /** More match than are shown. */
  partial: boolean;
}

/** Rows that can be selected, by mouse or keyboard, and repaired together. */
export function MemoryList({ query, shown, partial }: Props) {
  const { memory, writes, canWrite } = useSession();
  const [picked, setPicked] = useState(new Map<string, Memory>());
  const list = useRef<HTMLUListElement>(null);
  const lastPicked = useRef<string>(undefined);
  const action = useAction();
  const fresh = new Map(shown.map((item) => [item.id, item]));
  // If the whole list is loaded, a selected row that is no longer in it is deselected.
  const selected = [...picked].flatMap(([id, item]) => fresh.get(id) ?? (partial ? item : []));
  const hasAll = shown.every(({ id }) => picked.has(id));

  function pick(items: Memory[], on: boolean): void {
    setPicked((earlier) => {
      const next = new Map(earlier);
      for (const item of items) on ? next.set(item.id, item) : next.delete(item.id);
      return next;
    });
  }

  function toggle(index: number, extend: boolean): void {
    const { id } = shown[index] as Memory;
    const last = extend ? shown.findIndex((item) => item.id === lastPicked.current) : -1;
    const from = last < 0 ? index : last;
    pick(shown.slice(Math.min(from, index), Math.max(from, index) + 1), !picked.has(id));
    lastPicked.current = id;
  }

  const clear = () => setPicked(new Map());

  function toggleAll(): void {
    if (hasAll) clear();
    else if (!partial) pick(shown, true);
    else
      void action.run(async () => {
        await writes.flush();
        pick((await findMemories(memory, query, { limit: MOST_MATCHES })).items, true);
      });
  }

  const rows = () => [...(list.current?.children ?? [])];
  const focused = () => rows().findIndex((row) => row.contains(document.activeElement));
  const step = (by: number) => rows()[Math.max(0, focused() + by)]?.querySelector('a')?.focus();
  useKeys({
    j: () => step(1),
    k: () => step(-1),
    ...(canWrite && { x: () => focused() >= 0 && toggle(focused(), false), a: toggleAll, Escape: clear }),
  });

  return (
    <>
      <div class="list-head">
        {canWrite && (
          <label class="check">
            <input type="checkbox" checked={hasAll} aria-busy={action.busy} onChange={toggleAll} />
            Select all
          </label>
        )}
        {Object.keys(query).length > 0 && <Matches query={query} shown={shown} partial={partial} />}
        {canWrite && (
          <p class="keys wide-only">
            <kbd>j</kbd> <kbd>k</kbd> move, <kbd>x</kbd> selects, <kbd>a</kbd> all
          </p>
        )}
      </div>
      <ErrorMessage error={action.error} />
      <ul ref={list} class={canWrite ? 'rows selectable' : 'rows'}>
        {shown.map((item, index) => (
          <MemoryRow
            key={item.id}
            memory={item}
            lead={
              canWrite && (
                <input
                  type="checkbox"
                  aria-label={`Select: ${item.claim}`}
                  checked={picked.has(item.id)}
                  onClick={({ shiftKey }) => toggle(index, shiftKey)}
                />
              )
            }
          />
        ))}
      </ul>
      {selected.length > 0 && (
        <section class="bulk buttons" aria-label="Selection">
          <b>{selected.length.toLocaleString('en')} selected</b>
          <RepairButtons
            targets={selected}
            buttons={[
              ['confirm', 'c'],
              ['move', 'm'],
              ['retract', 'r'],
              ['erase', 'e'],
            ]}
            onDecided={clear}
          />
          <button type="button" class="plain" onClick={clear}>
            Clear
          </button>
        </section>
      )}
    </>
  );
}

function Matches({ query, shown, partial }: Props) {
  const { data } = useQuery(
    async (memory) => ({
      name: await completeName(memory, query.entity),
      every: partial ? await findMemories(memory, query, { limit: MOST_MATCHES }) : undefined,
    }),
    partial,
  );
  if (!data) return null;
  const { name, every } = data;
  const number = (every?.items ?? shown).length;
  return (
    <p role="status">
      {every?.nextCursor && 'Over '}
      {name ? `${countMemories(number)} about ${name}` : count(number, 'match', 'matches')}
    </p>
  );
}
