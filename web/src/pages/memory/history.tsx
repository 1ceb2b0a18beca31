import { withoutIds } from '../../lib/plain-words.js';
import { link } from '../../lib/route.js';
import { useSession } from '../../lib/session.js';
import type { Memory } from '../../lib/types.js';
import { usePages } from '../../lib/use-query.js';
import { dateOf, day } from '../../lib/words.js';
import { Source } from '../../parts/source.js';
import { Loaded, More } from '../../parts/states.js';
import { keepingBoth } from '../../repairs/repairs.js';

/** The values of one attribute, newest on top like layers of rock, each with its changes. */
export function History({ of: { id } }: { of: Memory }) {
  const history = usePages((memory, cursor) => memory.history(id, { cursor }), id);
  return (
    <Loaded from={history}>
      {(changes) => (
        <>
          <ol class="strata">
            {changes.map((change, index) => {
              const latest = changes[index - 1]?.id !== change.id;
              const holds = latest && change.current;
              return (
                <li key={change.changeId} class={holds ? 'holds' : undefined}>
                  <p class="quiet">{latest ? periodOf(change) : 'Before that change'}</p>
                  {change.id === id ? (
                    <p class={holds ? 'claim' : 'claim past'} dir="auto">
                      {change.claim}
                    </p>
                  ) : (
                    <a class={holds ? 'claim' : 'claim past'} dir="auto" href={link('memories', change.id)}>
                      {change.claim}
                    </a>
                  )}
                  <Source of={change} />
                  <p class="quiet">
                    <bdi>{withoutIds(change.changeReason)}</bdi> Recorded {day(change.recordedAt)}.
                  </p>
                  {latest && change.id !== id && <BothTrue replaced={change} />}
                </li>
              );
            })}
          </ol>
          <More of={history} label="Show earlier" />
        </>
      )}
    </Loaded>
  );
}

/** Undoes a wrong replacement. */
export function BothTrue({ replaced }: { replaced: Memory }) {
  const { memory, decisions, canWrite } = useSession();
  const { id, state, supersededBy } = replaced;
  if (!canWrite || !supersededBy || state !== 'active') return null;
  return (
    <button
      type="button"
      title="Makes this current again, beside what replaced it"
      disabled={decisions.on(id) !== undefined}
      onClick={() => decisions.take(keepingBoth(memory, replaced))}
    >
      Both are true
    </button>
  );
}

function periodOf(memory: Memory): string {
  const { state, current, validTo, kind } = memory;
  if (state !== 'active') return state === 'resolved' ? 'Resolved' : 'Retracted';
  const from = dateOf(memory);
  if (kind === 'event') return from ?? 'At an unknown time';
  if (current) return from ? `Now, since ${from}` : 'Now';
  return `${from ?? 'Earlier'}${validTo ? ` to ${day(validTo)}` : ''}`;
}
