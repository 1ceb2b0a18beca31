import { useState } from 'preact/hooks';
import type { Entity } from 'sediment-memory';
import { Dialog } from '../../components/dialog.js';
import { Autocomplete } from '../../components/fields.js';
import { ErrorMessage } from '../../components/states.js';
import { unlessNotFound } from '../../lib/errors.js';
import { countMemories } from '../../lib/format.js';
import { useSession } from '../../lib/session.js';
import { useAction } from '../../lib/use-action.js';
import { useQuery } from '../../lib/use-query.js';

/** An entity's aliases, with buttons to merge in another name and to unmerge each one. */
export function Aliases({ entity }: { entity: Entity }) {
  const { memory, writes, canWrite } = useSession();
  const [merging, setMerging] = useState(false);
  const action = useAction();
  const unmerge = (alias: string) =>
    writes.sendNow(async () => {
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
      <ErrorMessage error={action.error} />
      {merging && <MergeDialog into={entity} onClose={() => setMerging(false)} />}
    </>
  );
}

function MergeDialog({ into, onClose }: { into: Entity; onClose(): void }) {
  const { memory, writes } = useSession();
  const [name, setName] = useState('');
  const { data, busy, error } = useQuery(
    async (memory) => ({
      other: name ? await unlessNotFound(memory.entity(name)) : undefined,
      alike: (await memory.entities({ search: name || undefined, limit: 20 })).items,
    }),
    name,
  );
  const other = data?.other;
  const isSame = other?.id === into.id;
  const merge = () =>
    writes.sendNow(async () => {
      // Merge by id. If the typed name is an alias, undoing by that name would only drop the alias.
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
      <Autocomplete
        label="Its other name"
        name="name"
        suggestions={data?.alike.flatMap((entity) => (entity.id === into.id ? [] : entity.name))}
        onInput={setName}
      />
      <p class="quiet">{effect()}</p>
      <ErrorMessage error={error} />
    </Dialog>
  );
}
