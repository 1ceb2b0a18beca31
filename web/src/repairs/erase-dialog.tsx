import { useState } from 'preact/hooks';
import type { EraseReport, EraseSelector } from 'sediment-memory';
import type { SubjectMemory } from 'sediment-memory/client';
import { Dialog } from '../components/dialog.js';
import { Loaded, Notices } from '../components/states.js';
import { forDisplay, unlessNotFound } from '../lib/errors.js';
import { count, countMemories, nameOf, quoted } from '../lib/format.js';
import { useSession } from '../lib/session.js';
import type { Memory } from '../lib/types.js';
import { useLoad } from '../lib/use-query.js';
import { RestoredValues, restoredWithout } from './restored-values.js';

const SHOWN = 5;

/** A message or a document to erase, together with the memories that have no other evidence. */
interface TextTarget {
  id: string;
  /** Such as "message". */
  noun: string;
  selector: EraseSelector;
  /** Limits the selector to this scope. */
  scope?: string;
}

type Props = ({ targets: Memory[]; text?: never } | { text: TextTarget; targets?: never }) & {
  onDecided?(): void;
  onClose(): void;
};

/** Previews what will be erased, using dry runs, and then asks for confirmation. */
export function EraseDialog({ targets = [], text, onDecided, onClose }: Props) {
  const { memoryWith, writes } = useSession();
  const memory = memoryWith({ scope: text?.scope });
  const parts = text
    ? [{ ...text, name: `The ${text.noun}` }]
    : targets.map(({ id, claim }) => ({ id, name: quoted(claim), selector: { memoryId: id } }));
  const [erasesEchoes, setErasesEchoes] = useState(false);
  const [previewed, setPreviewed] = useState(0);
  const preview = useLoad(async (signal) => {
    await writes.flush();
    const reports: EraseReport[] = [];
    for (const { selector } of parts) {
      signal.throwIfAborted();
      setPreviewed(reports.push(await memory.erase({ ...selector, dryRun: true })));
    }
    return summarise(memory, reports, targets);
  }, null);

  async function erase(selector: EraseSelector): Promise<void> {
    // Erasing a memory also erases insights derived from it, so an earlier step may have removed this one.
    const report = await unlessNotFound(memory.erase({ ...selector, echoes: erasesEchoes }));
    for (const notice of report?.notices ?? []) writes.warn(forDisplay(notice));
  }

  async function submit(): Promise<void> {
    writes.defer({
      text: `Erased ${text ? `the ${text.noun}` : nameOf(targets)}`,
      badge: 'erased',
      hidesRecords: true,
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
          Looked at {previewed} of {parts.length}…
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
                    checked={erasesEchoes}
                    onChange={() => setErasesEchoes(!erasesEchoes)}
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
            <RestoredValues values={restored} />
            <Notices notices={notices} />
          </div>
        )}
      </Loaded>
    </Dialog>
  );
}

/** Merges the dry runs. Each saw only its own target, so values restored by erasing several at once are added here. */
async function summarise(memory: SubjectMemory, reports: EraseReport[], targets: Memory[]) {
  const ids = new Set(reports.flatMap(({ memoryIds }) => memoryIds));
  const restored = [
    ...reports.flatMap(({ restored }) => restored),
    ...(await restoredWithout(memory, targets)),
  ];
  return {
    memories: ids.size,
    shown: await Promise.all([...ids].slice(0, SHOWN).map((id) => memory.show(id))),
    episodes: reports.reduce((sum, { episodes }) => sum + episodes, 0),
    trimmed: reports.reduce((sum, { trimmedEpisodes }) => sum + trimmedEpisodes, 0),
    restored: uniqueById(restored).filter(({ id }) => !ids.has(id)),
    echoes: uniqueById(reports.flatMap(({ echoes }) => echoes)),
    notices: [...new Set(reports.flatMap(({ notices }) => notices))],
  };
}

function uniqueById<Item extends { id: string }>(items: Item[]): Item[] {
  return [...new Map(items.map((item) => [item.id, item])).values()];
}
