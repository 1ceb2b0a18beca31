import { useState } from 'preact/hooks';
import type { EraseSelector } from 'sediment-memory';
import { link } from '../../lib/route.js';
import { useSession } from '../../lib/session.js';
import { useLoad } from '../../lib/use-query.js';
import { count } from '../../lib/words.js';
import { Dialog } from '../../parts/dialog.js';
import { Loaded, Notices } from '../../parts/states.js';

const CLAIMS_SHOWN = 5;

/** Says what will go, from a dry run, before it offers to erase. */
export function EraseDialog({
  selector,
  what,
  onClose,
}: {
  selector: EraseSelector;
  what: string;
  onClose(): void;
}) {
  const { memory, changed } = useSession();
  const [takesEchoes, setTakesEchoes] = useState(false);
  const preview = useLoad(async () => {
    const report = await memory.erase({ ...selector, dryRun: true });
    return {
      ...report,
      shown: await Promise.all(report.memoryIds.slice(0, CLAIMS_SHOWN).map((id) => memory.show(id))),
    };
  }, selector);

  async function erase(): Promise<void> {
    const { notices } = await memory.erase({ ...selector, echoes: takesEchoes });
    location.replace(link('memories'));
    changed(['Erased.', ...notices].join(' '));
  }

  return (
    <Dialog
      title={`Erase this ${what}?`}
      verb="Erase for good"
      danger
      disabled={!preview.data}
      onSubmit={erase}
      onClose={onClose}
    >
      <Loaded from={preview}>
        {({ memories, shown, episodes, trimmedEpisodes, restored, echoes, notices }) => (
          <div class="stack">
            <p>This will go, beyond recovery:</p>
            <ul class="bullets">
              {shown.map(({ id, claim }) => (
                <li key={id}>
                  The memory <q dir="auto">{claim}</q> and its history
                </li>
              ))}
              {memories > shown.length && (
                <li>{count(memories - shown.length, 'more memory', 'more memories')}</li>
              )}
              {episodes > 0 && <li>{count(episodes, 'whole message')}</li>}
              {trimmedEpisodes > 0 && <li>The quoted words in {count(trimmedEpisodes, 'message')}</li>}
            </ul>
            {echoes.length > 0 && (
              <>
                <label>
                  <input
                    type="checkbox"
                    checked={takesEchoes}
                    onChange={() => setTakesEchoes(!takesEchoes)}
                  />{' '}
                  Also erase it from {count(echoes.length, 'message')} retelling it
                </label>
                <ul class="bullets">
                  {echoes.slice(0, CLAIMS_SHOWN).map(({ id, text }) => (
                    <li key={id}>
                      <q dir="auto">{text}</q>
                    </li>
                  ))}
                </ul>
              </>
            )}
            {restored.map(({ id, claim }) => (
              <p key={id} class="notice">
                This becomes current again: <bdi>{claim}</bdi>
              </p>
            ))}
            <Notices notices={notices} />
          </div>
        )}
      </Loaded>
    </Dialog>
  );
}
