import { nameKey } from '../../memory/records/statement.js';
import { readMerges, redirect } from '../entities/merges.js';
import { addNames, findEntities } from '../entities/names.js';
import type { RecordOf } from './records.js';
import type { Restoration } from './restoration.js';

type Entity = RecordOf<'entity'>;

/**
 * Gives a subject that was not empty the export's merges and aliases, by name, since its entities have other ids.
 * Only those that touch a restored memory count, so importing an old export again redoes no merge that was undone.
 */
export async function restoreMerges({
  binding,
  entities,
  newlyMentioned,
  refusedAliases,
}: Restoration): Promise<void> {
  const exported = new Map(entities.map((entity) => [entity.id, entity]));
  const known = await findEntities(
    binding,
    entities.map(({ name }) => name),
  );
  const idOf = (entity: Entity): string | undefined => known.get(nameKey(entity.name))?.id;

  for (const entity of entities) {
    const id = idOf(entity);
    if (id === undefined) continue;
    // An entity in between may have been erased here. The bound is for a loop in a hand-edited file.
    let target = exported.get(entity.mergedInto ?? '');
    for (let hops = 0; target && idOf(target) === undefined && hops < entities.length; hops++)
      target = exported.get(target.mergedInto ?? '');
    if (!newlyMentioned.has(entity.id) && !newlyMentioned.has(target?.id ?? '')) continue;

    await addNames(
      binding,
      id,
      entity.names.flatMap(({ name }) => (refusedAliases.has(nameKey(name)) ? [] : name)),
    );
    const targetId = target && idOf(target);
    if (targetId === undefined) continue;
    const { rootOf } = await readMerges(binding);
    if (rootOf(id) === id && rootOf(targetId) !== id) await redirect(binding, [id], targetId);
  }
}
