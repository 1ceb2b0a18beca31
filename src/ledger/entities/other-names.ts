import { nameKey } from '../../memory/records/statement.js';
import { inChunks } from '../../storage/in-chunks.js';
import type { Binding } from '../binding.js';
import { readMerges } from './merges.js';
import { findEntities } from './names.js';

/** For each of these names whose entity has more, its other names: aliases, and those of entities merged with it. */
export async function otherNames(binding: Binding, names: string[]): Promise<Map<string, string[]>> {
  const known = await findEntities(binding, names);
  if (known.size === 0) return new Map();
  const { familyOf, rootOf } = await readMerges(binding);
  const rows = await inChunks(
    [...known.values()].flatMap(({ id }) => familyOf(id)),
    (ids) =>
      binding.database
        .selectFrom('entityNames')
        .select(['entityId', 'name'])
        .where('subject', '=', binding.subject)
        .where('entityId', 'in', ids),
  );
  return new Map(
    [...known].flatMap(([key, { id }]) => {
      const others = rows.filter((row) => rootOf(row.entityId) === rootOf(id) && nameKey(row.name) !== key);
      return others.length > 0 ? [[key, others.map(({ name }) => name).sort()] as const] : [];
    }),
  );
}
