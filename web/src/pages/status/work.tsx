import { useState } from 'preact/hooks';
import type { ErrorCode } from 'sediment-memory';
import { ProgressBar } from '../../components/progress-bar.js';
import { ErrorMessage, Notices, Placeholder } from '../../components/states.js';
import { forDisplay } from '../../lib/errors.js';
import { count } from '../../lib/format.js';
import { link } from '../../lib/route.js';
import { useSession } from '../../lib/session.js';
import type { Progress } from '../../lib/types.js';
import { useAction } from '../../lib/use-action.js';

const PAUSES: Partial<Record<ErrorCode, string>> = {
  model_denied:
    "The language model turned the request down. Check its key, its name and the account's billing where the server is set up.",
  budget_exceeded:
    "Today's budget for the language model is spent. The work goes on after midnight UTC, or once the budget is raised.",
  model_unavailable: "The model can't be reached, or keeps failing. Check that it is running.",
};
const OTHER_PAUSE = "The language model's replies could not be used. A more capable model may do better.";

export function Work() {
  const { memory, status, canWrite, changed } = useSession();
  const action = useAction();
  const [progress, setProgress] = useState<Progress>();
  const [notices, setNotices] = useState<string[]>([]);
  if (!status) return <Placeholder />;
  const { episodes, memories, pendingEpisodes, pendingCandidates, heldCandidates, failedBatches, pausedBy } =
    status;

  async function consolidate(): Promise<void> {
    setProgress(undefined);
    const { paused, notices } = await memory.consolidate({ retry: true, onProgress: setProgress });
    setNotices(notices);
    changed();
    if (paused) throw new Error(paused.message);
  }

  const figures = [
    ['Messages', episodes],
    ['Current memories', memories, link('memories')],
    ['Waiting to be read', pendingEpisodes],
    ['Held for review', heldCandidates, link('review')],
  ] as const;
  const waits = pendingEpisodes + pendingCandidates + failedBatches.length > 0;
  return (
    <section class="stack">
      <h2>Work</h2>
      <dl class="figures">
        {figures.map(([name, number, href]) => (
          <div key={name}>
            <dt>{href ? <a href={href}>{name}</a> : name}</dt>
            <dd>{number.toLocaleString('en')}</dd>
          </div>
        ))}
      </dl>
      {pausedBy && (
        <p class="notice warning">
          <b>Reading has paused.</b> {PAUSES[pausedBy] ?? OTHER_PAUSE} Nothing is lost, and it is tried again
          every few minutes.
        </p>
      )}
      {failedBatches.map(({ id, episodes, attempts, parked, error }) => (
        <p key={id} class="notice">
          <b>{parked ? 'Parked' : 'Will be tried again'}:</b> {count(episodes, 'message')} could not be read
          in {count(attempts, 'attempt')}. {forDisplay(error)}
        </p>
      ))}
      {action.busy ? (
        <ProgressBar progress={progress} waiting="Working" />
      ) : waits ? (
        <div class="buttons bottom">
          {pendingEpisodes > 0 && !pausedBy && failedBatches.length === 0 && (
            <ProgressBar
              progress={{ step: 'extract', done: episodes - pendingEpisodes, total: episodes }}
              waiting=""
            />
          )}
          {canWrite && (
            <button type="button" onClick={() => action.run(consolidate)}>
              {pausedBy || failedBatches.length > 0 ? 'Retry now' : 'Do it now'}
            </button>
          )}
        </div>
      ) : (
        <p class="quiet">Every message has been read.</p>
      )}
      <Notices notices={notices} />
      <ErrorMessage error={action.error} />
    </section>
  );
}
