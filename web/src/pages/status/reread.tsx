import { useRef, useState } from 'preact/hooks';
import type { RereadReport } from 'sediment-memory';
import { ProgressBar } from '../../components/progress-bar.js';
import { ErrorMessage, Notices } from '../../components/states.js';
import { count, countMemories } from '../../lib/format.js';
import { link } from '../../lib/route.js';
import { useSession } from '../../lib/session.js';
import type { Progress } from '../../lib/types.js';
import { useAction } from '../../lib/use-action.js';

/** Reads the messages again, after showing what that would change. */
export function Reread() {
  const { memory, writes, changed } = useSession();
  const action = useAction();
  const stop = useRef<AbortController>(null);
  const [progress, setProgress] = useState<Progress>();
  const [report, setReport] = useState<RereadReport>();

  const reread = (dryRun: boolean) =>
    action.run(async () => {
      stop.current = new AbortController();
      setProgress(undefined);
      setReport(undefined);
      await writes.flush();
      const options = { dryRun, signal: stop.current.signal, onProgress: setProgress };
      setReport(await memory.reread(options).finally(changed));
    });

  return (
    <section class="stack">
      <h2>Read again</h2>
      <p class="quiet">
        After an upgrade or a change of model, the messages may yield better memories. What you stated,
        corrected or confirmed is left alone. With a language model, the preview costs as much as the reading.
      </p>
      {report && <Changes {...report} />}
      {action.busy ? (
        <div class="buttons bottom">
          <ProgressBar progress={progress} waiting="Reading" />
          <button type="button" onClick={() => stop.current?.abort()}>
            Stop
          </button>
        </div>
      ) : (
        <div class="buttons">
          <button type="button" onClick={() => reread(true)}>
            Preview what would change
          </button>
          {report?.dryRun && report.changes.length > 0 && (
            <button type="button" class="solid" onClick={() => reread(false)}>
              Make these changes for good
            </button>
          )}
        </div>
      )}
      <ErrorMessage error={action.error} />
    </section>
  );
}

function Changes({ dryRun, episodes, retired, added, changes, notices }: RereadReport) {
  const [change, retire, add] = dryRun
    ? ['would change', 'would retire', 'add']
    : ['changed', 'retired', 'added'];
  const effect = `${retire} ${countMemories(retired)} and ${add} ${added}`;
  return (
    <>
      <p role="status">
        Reading {count(episodes, 'message')} again {changes.length > 0 ? effect : `${change} nothing`}.
      </p>
      {changes.length > 0 && (
        <ul class="rows">
          {changes.map(({ action, claim, memoryId }) => (
            <li key={`${memoryId} ${claim}`} class="row">
              <span class="kind" data-series={action === 'add' ? 1 : 0}>
                {action === 'add' ? 'Add' : 'Retire'}
              </span>
              <div>
                <a class="claim" dir="auto" href={memoryId ? link('memories', memoryId) : undefined}>
                  {claim}
                </a>
              </div>
            </li>
          ))}
        </ul>
      )}
      <Notices notices={notices} />
    </>
  );
}
