import { useState } from 'preact/hooks';
import { link } from '../../lib/route.js';
import { useSession } from '../../lib/session.js';
import type { Progress } from '../../lib/types.js';
import { useAction } from '../../lib/use-action.js';
import { count } from '../../lib/words.js';
import { ProgressBar } from '../../parts/progress-bar.js';
import { Placeholder, Problem } from '../../parts/states.js';

export function Work() {
  const { memory, status, changed } = useSession();
  const action = useAction();
  const [progress, setProgress] = useState<Progress>();
  if (!status) return <Placeholder />;
  const { episodes, memories, pendingEpisodes, pendingCandidates, heldCandidates, failedBatches } = status;

  async function consolidate(): Promise<void> {
    setProgress(undefined);
    const { paused, notices } = await memory.consolidate({ retry: true, onProgress: setProgress });
    changed(notices.join(' '));
    if (paused) throw new Error(`The work has paused. ${paused.message}`);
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
      {failedBatches.map(({ id, episodes, attempts, parked, error }) => (
        <p key={id} class="notice">
          <b>{parked ? 'Parked' : 'Will be tried again'}:</b> {count(episodes, 'message')} could not be read
          in {count(attempts, 'attempt')}. {error}
        </p>
      ))}
      {action.busy ? (
        <ProgressBar progress={progress} waiting="Working" />
      ) : waits ? (
        <div class="buttons bottom">
          {pendingEpisodes > 0 && (
            <ProgressBar
              progress={{ step: 'extract', done: episodes - pendingEpisodes, total: episodes }}
              waiting=""
            />
          )}
          <button type="button" onClick={() => action.run(consolidate)}>
            {failedBatches.length > 0 ? 'Retry now' : 'Do it now'}
          </button>
        </div>
      ) : (
        <p class="quiet">Every message has been read.</p>
      )}
      <Problem error={action.error} />
    </section>
  );
}
