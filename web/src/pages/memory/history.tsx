import { Citation } from '../../components/citation.js';
import { Loaded, LoadMore } from '../../components/states.js';
import { withoutIds } from '../../lib/errors.js';
import { dateOf, day } from '../../lib/format.js';
import { link } from '../../lib/route.js';
import { useSession } from '../../lib/session.js';
import type { Memory } from '../../lib/types.js';
import { usePages } from '../../lib/use-query.js';
import { keepBothWrite } from '../../repairs/repairs.js';

/** The successive values of one attribute, newest first, each with its changes. */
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
                  <Citation of={change} />
                  <p class="quiet">
                    <bdi>{withoutIds(change.changeReason)}</bdi> Recorded {day(change.recordedAt)}.
                  </p>
                  {latest && change.id !== id && <BothTrue replaced={change} />}
                </li>
              );
            })}
          </ol>
          <LoadMore of={history} label="Show earlier" />
        </>
      )}
    </Loaded>
  );
}

/** Undoes a wrong replacement. */
export function BothTrue({ replaced }: { replaced: Memory }) {
  const { memory, writes, canWrite } = useSession();
  const { id, state, supersededBy } = replaced;
  if (!canWrite || !supersededBy || state !== 'active') return null;
  return (
    <button
      type="button"
      title="Makes this current again, beside what replaced it"
      disabled={writes.pendingFor(id) !== undefined}
      onClick={() => writes.defer(keepBothWrite(memory, replaced))}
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
