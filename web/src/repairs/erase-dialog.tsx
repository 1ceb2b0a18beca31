import { useState } from 'preact/hooks';
import type { EraseReport, EraseSelector } from 'sediment-memory';
import type { SubjectMemory } from 'sediment-memory/client';
import { unlessGone } from '../lib/error-codes.js';
import { plainly } from '../lib/plain-words.js';
import { useSession } from '../lib/session.js';
import type { Memory } from '../lib/types.js';
import { useLoad } from '../lib/use-query.js';
import { count, countMemories, nameOf, quoted } from '../lib/words.js';
import { Dialog } from '../parts/dialog.js';
import { Loaded, Notices } from '../parts/states.js';
import { displacedBy, Returning } from './returning.js';

const SHOWN = 5;

/** Messages, with the memories that rest on them alone. */
export interface Text {
  id: string;
  /** Such as "message". */
  noun: string;
  selector: EraseSelector;
  /** The only scope that the selector picks from. */
  scope?: string;
}

type Props = ({ targets: Memory[]; text?: never } | { text: Text; targets?: never }) & {
  onDecided?(): void;
  onClose(): void;
};

/** Says what will go, from dry runs, before it offers to erase. */
export function EraseDialog({ targets = [], text, onDecided, onClose }: Props) {
  const { memoryWith, decisions } = useSession();
  const memory = memoryWith({ scope: text?.scope });
  const parts = text
    ? [{ ...text, name: `The ${text.noun}` }]
    : targets.map(({ id, claim }) => ({ id, name: quoted(claim), selector: { memoryId: id } }));
  const [takesEchoes, setTakesEchoes] = useState(false);
  const [rehearsed, setRehearsed] = useState(0);
  const preview = useLoad(async (signal) => {
    await decisions.commit();
    const reports: EraseReport[] = [];
    for (const { selector } of parts) {
      signal.throwIfAborted();
      setRehearsed(reports.push(await memory.erase({ ...selector, dryRun: true })));
    }
    return summarise(memory, reports, targets);
  }, null);

  async function erase(selector: EraseSelector): Promise<void> {
    // An insight goes with its source, which may have come before it.
    const report = await unlessGone(memory.erase({ ...selector, echoes: takesEchoes }));
    for (const notice of report?.notices ?? []) decisions.warn(plainly(notice));
  }

  async function submit(): Promise<void> {
    decisions.take({
      text: `Erased ${text ? `the ${text.noun}` : nameOf(targets)}`,
      badge: 'erased',
      leaves: true,
      steps: parts.map(({ id, name, selector }) => ({ id, name, act: () => erase(selector) })),
    });
    onDecided?.();
  }

  return (
    <Dialog
      title={`Erase ${parts.length === 1 ? `this ${text?.noun ?? 'memory'}` : countMemories(parts.length)}?`}
      verb="Erase for good"
      danger
      disabled={!preview.data}
      onSubmit={submit}
      onClose={onClose}
    >
      {preview.busy && parts.length > 1 && (
        <p class="quiet">
          Looked at {rehearsed} of {parts.length}…
        </p>
      )}
      <Loaded from={preview}>
        {({ memories, shown, episodes, trimmed, restored, echoes, notices }) => (
          <div class="stack">
            <p>After a few seconds, this will be gone beyond recovery:</p>
            <ul class="bullets">
              {shown.map(({ id, claim }) => (
                <li key={id}>
                  <q dir="auto">{claim}</q> and its history
                </li>
              ))}
              {memories > shown.length && (
                <li>{count(memories - shown.length, 'more memory', 'more memories')}</li>
              )}
              {episodes > 0 && (
                <li>{count(episodes, text?.selector.document ? 'section' : 'whole message')}</li>
              )}
              {trimmed > 0 && <li>The quoted words, from {count(trimmed, 'message')}</li>}
            </ul>
            {echoes.length > 0 && (
              <>
                <label class="check">
                  <input
                    type="checkbox"
                    checked={takesEchoes}
                    onChange={() => setTakesEchoes(!takesEchoes)}
                  />
                  Also erase the retelling in {count(echoes.length, 'message')}
                </label>
                <ul class="bullets">
                  {echoes.slice(0, SHOWN).map(({ id, text }) => (
                    <li key={id}>
                      <q dir="auto">{text}</q>
                    </li>
                  ))}
                </ul>
              </>
            )}
            <Returning values={restored} />
            <Notices notices={notices} />
          </div>
        )}
      </Loaded>
    </Dialog>
  );
}

/** Joins dry runs, each of which knew nothing of the others. */
async function summarise(memory: SubjectMemory, reports: EraseReport[], targets: Memory[]) {
  const ids = new Set(reports.flatMap(({ memoryIds }) => memoryIds));
  const restored = [...reports.flatMap(({ restored }) => restored), ...(await displacedBy(memory, targets))];
  return {
    memories: ids.size,
    shown: await Promise.all([...ids].slice(0, SHOWN).map((id) => memory.show(id))),
    episodes: reports.reduce((sum, { episodes }) => sum + episodes, 0),
    trimmed: reports.reduce((sum, { trimmedEpisodes }) => sum + trimmedEpisodes, 0),
    restored: eachOnce(restored).filter(({ id }) => !ids.has(id)),
    echoes: eachOnce(reports.flatMap(({ echoes }) => echoes)),
    notices: [...new Set(reports.flatMap(({ notices }) => notices))],
  };
}

function eachOnce<Item extends { id: string }>(items: Item[]): Item[] {
  return [...new Map(items.map((item) => [item.id, item])).values()];
}
