import type { SubjectMemory } from 'sediment-memory/client';
import { ErrorMessage } from '../components/states.js';
import { countMemories } from '../lib/format.js';
import type { Memory } from '../lib/types.js';
import { useQuery } from '../lib/use-query.js';

const SHOWN = 5;

type Value = Pick<Memory, 'id' | 'claim'>;

/** The superseded values that would become current again if the targets were retracted or erased. */
export async function restoredWithout(memory: SubjectMemory, targets: Memory[]): Promise<Value[]> {
  const removed = new Set(targets.map(({ id }) => id));
  const values = new Map<string, Memory>();
  for (const { id } of targets.filter(({ current }) => current)) {
    if (values.has(id)) continue;
    // A value's latest change comes first.
    for (const change of (await memory.history(id)).items)
      if (!values.has(change.id)) values.set(change.id, change);
  }
  function isRestored({ supersededBy }: Memory): boolean {
    const successor = removed.has(supersededBy ?? '') ? values.get(supersededBy ?? '') : undefined;
    return successor !== undefined && (successor.current || isRestored(successor));
  }
  return [...values.values()].filter(
    (value) => value.state === 'active' && !removed.has(value.id) && isRestored(value),
  );
}

export function RestoredValues({ values, when }: { values: Value[]; when?: string }) {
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

/** Loads and lists the values that would become current again without the targets. */
export function RestoredValuesPreview({ targets, when }: { targets: Memory[]; when?: string }) {
  const ids = targets.map(({ id }) => id);
  const { data, error, busy } = useQuery((memory) => restoredWithout(memory, targets), ids);
  if (data) return <RestoredValues values={data} when={when} />;
  if (!busy) return <ErrorMessage error={error} />;
  return (
    <p class="quiet" aria-busy="true">
      Looking for what would follow…
    </p>
  );
}
