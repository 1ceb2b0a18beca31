import { link } from '../../lib/route.js';
import type { Memory } from '../../lib/types.js';
import { usePages } from '../../lib/use-query.js';
import { dateOf, day } from '../../lib/words.js';
import { Loaded, More } from '../../parts/states.js';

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
                  <p class="quiet">
                    <bdi>{change.changeReason}</bdi> Recorded {day(change.recordedAt)}.
                  </p>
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

function periodOf(memory: Memory): string {
  const { state, current, validTo, kind } = memory;
  if (state !== 'active') return state === 'resolved' ? 'Resolved' : 'Retracted';
  const from = dateOf(memory);
  if (kind === 'event') return from ?? 'At an unknown time';
  if (current) return from ? `Now, since ${from}` : 'Now';
  return `${from ?? 'Earlier'}${validTo ? ` to ${day(validTo)}` : ''}`;
}
