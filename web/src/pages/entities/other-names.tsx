import { useState } from 'preact/hooks';
import type { Entity } from 'sediment-memory';
import { unlessGone } from '../../lib/error-codes.js';
import { useSession } from '../../lib/session.js';
import { useAction } from '../../lib/use-action.js';
import { useQuery } from '../../lib/use-query.js';
import { countMemories } from '../../lib/words.js';
import { Dialog } from '../../parts/dialog.js';
import { Suggesting } from '../../parts/fields.js';
import { Problem } from '../../parts/states.js';

/** The other names that an entity goes by, to which one can be added, and from which each can be parted. */
export function OtherNames({ entity }: { entity: Entity }) {
  const { memory, decisions, canWrite } = useSession();
  const [merging, setMerging] = useState(false);
  const action = useAction();
  const unmerge = (alias: string) =>
    decisions.doNow(async () => {
      await memory.unmerge(alias);
      return {
        text: `${alias} no longer stands for ${entity.name}.`,
        undo: () => memory.merge(alias, entity.id),
      };
    });
  return (
    <>
      <div class="buttons names">
        {entity.aliases.map((alias) => (
          <p key={alias} class="alias">
            Also <bdi>{alias}</bdi>
            {canWrite && (
              <button
                type="button"
                class="plain"
                aria-label={`Unmerge ${alias}`}
                onClick={() => action.run(() => unmerge(alias))}
              >
                Unmerge
              </button>
            )}
          </p>
        ))}
        {canWrite && (
          <button type="button" onClick={() => setMerging(true)}>
            Merge another name
          </button>
        )}
      </div>
      <Problem error={action.error} />
      {merging && <MergeDialog into={entity} onClose={() => setMerging(false)} />}
    </>
  );
}

function MergeDialog({ into, onClose }: { into: Entity; onClose(): void }) {
  const { memory, decisions } = useSession();
  const [name, setName] = useState('');
  const { data, busy, error } = useQuery(
    async (memory) => ({
      other: name ? await unlessGone(memory.entity(name)) : undefined,
      alike: (await memory.entities({ search: name || undefined, limit: 20 })).items,
    }),
    name,
  );
  const other = data?.other;
  const isSame = other?.id === into.id;
  const merge = () =>
    decisions.doNow(async () => {
      // By id, since unmerging one of its aliases would only drop that alias.
      const merged = other?.id ?? name;
      await memory.merge(merged, into.id);
      return {
        text: `${other?.name ?? name} now stands for ${into.name}.`,
        undo: () => memory.unmerge(merged),
      };
    });

  function effect(): string {
    if (!name || busy) return 'Both names will lead here, in lists and in search.';
    if (isSame) return `That is ${into.name} already.`;
    return other
      ? `${other.name} and its ${countMemories(other.memories)} will count as ${into.name}. You can unmerge them again.`
      : `No memory has that name yet. It will stand for ${into.name} from now on.`;
  }
  return (
    <Dialog
      title={`Merge into ${into.name}`}
      verb="Merge"
      disabled={!name || busy || isSame || !data}
      onSubmit={merge}
      onClose={onClose}
    >
      <Suggesting
        label="Its other name"
        name="name"
        suggestions={data?.alike.flatMap((entity) => (entity.id === into.id ? [] : entity.name))}
        onInput={setName}
      />
      <p class="quiet">{effect()}</p>
      <Problem error={error} />
    </Dialog>
  );
}
