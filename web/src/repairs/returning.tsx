import type { SubjectMemory } from 'sediment-memory/client';
import type { Memory } from '../lib/types.js';
import { useQuery } from '../lib/use-query.js';
import { countMemories } from '../lib/words.js';
import { Problem } from '../parts/states.js';

const SHOWN = 5;

export type Named = Pick<Memory, 'id' | 'claim'>;

/** The older values that only these memories keep from being current. */
export async function displacedBy(memory: SubjectMemory, targets: Memory[]): Promise<Named[]> {
  const going = new Set(targets.map(({ id }) => id));
  const values = new Map<string, Memory>();
  for (const { id } of targets.filter(({ current }) => current)) {
    if (values.has(id)) continue;
    // A value's latest change comes first.
    for (const change of (await memory.history(id)).items)
      if (!values.has(change.id)) values.set(change.id, change);
  }
  function isFreed({ supersededBy }: Memory): boolean {
    const successor = going.has(supersededBy ?? '') ? values.get(supersededBy ?? '') : undefined;
    return successor !== undefined && (successor.current || isFreed(successor));
  }
  return [...values.values()].filter(
    (value) => value.state === 'active' && !going.has(value.id) && isFreed(value),
  );
}

export function Returning({ values, when }: { values: Named[]; when?: string }) {
  return (
    <>
      {values.slice(0, SHOWN).map(({ id, claim }) => (
        <p key={id} class="notice">
          {when ? `${when}, this` : 'This'} becomes current again: <bdi>{claim}</bdi>
        </p>
      ))}
      {values.length > SHOWN && (
        <p class="notice">So it goes with {countMemories(values.length - SHOWN)} more.</p>
      )}
    </>
  );
}

/** Says which older values come back once these memories no longer stand in their way. */
export function ReturningAfter({ targets, when }: { targets: Memory[]; when?: string }) {
  const ids = targets.map(({ id }) => id);
  const { data, error, busy } = useQuery((memory) => displacedBy(memory, targets), ids);
  if (data) return <Returning values={data} when={when} />;
  if (!busy) return <Problem error={error} />;
  return (
    <p class="quiet" aria-busy="true">
      Looking for what would follow…
    </p>
  );
}
