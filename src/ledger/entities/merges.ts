import { inChunks } from '../../storage/in-chunks.js';
import type { EntityRow } from '../../storage/tables.js';
import type { Binding } from '../binding.js';

/** Which entities stand for which. A merge only redirects, so merges form trees, and each can be undone alone. */
export interface Merges {
  /** The entity that this one now goes by. */
  rootOf(id: string): string;
  /** The entities that were merged into a root, directly or not. */
  mergedInto(rootId: string): EntityRow[];
  /** Every id that stands for the same entity as this one. */
  familyOf(id: string): string[];
}

export async function readMerges({ database, subject }: Binding): Promise<Merges> {
  const merged = await database
    .selectFrom('entities')
    .selectAll()
    .where('subject', '=', subject)
    .where('mergedInto', '>', '')
    .execute();
  // Asked for this order, the database would read every entity by its key.
  merged.sort((a, b) => (a.id < b.id ? -1 : 1));
  const targets = new Map(merged.map(({ id, mergedInto }) => [id, mergedInto]));
  const rootOf = (id: string): string => {
    let root = id;
    // Bounded, since a hand-edited export could hold a loop.
    for (let hops = 0; hops < merged.length; hops++) {
      const target = targets.get(root);
      if (!target) break;
      root = target;
    }
    return root;
  };
  const mergedInto = (rootId: string): EntityRow[] => merged.filter(({ id }) => rootOf(id) === rootId);
  return {
    rootOf,
    mergedInto,
    familyOf: (id) => [rootOf(id), ...mergedInto(rootOf(id)).map((entity) => entity.id)],
  };
}

export async function redirect(
  { database, subject }: Binding,
  ids: string[],
  mergedInto: string | null,
): Promise<void> {
  await inChunks(ids, (chunk) =>
    database
      .updateTable('entities')
      .set({ mergedInto })
      .where('subject', '=', subject)
      .where('id', 'in', chunk),
  );
}

/** Keeps the entities that were merged into a deleted one together, under the oldest of them. */
export async function bequeathMerges(binding: Binding, deletedIds: string[]): Promise<void> {
  const { database, subject } = binding;
  for (const id of deletedIds) {
    const relatives = await database
      .selectFrom('entities')
      .select(['id', 'mergedInto'])
      .where('subject', '=', subject)
      .where((row) => row.or([row('id', '=', id), row('mergedInto', '=', id)]))
      .orderBy('id')
      .execute();
    const [heir, ...others] = relatives.filter((entity) => entity.id !== id).map((entity) => entity.id);
    if (heir === undefined) continue;
    await redirect(binding, [heir], relatives.find((entity) => entity.id === id)?.mergedInto ?? null);
    await redirect(binding, others, heir);
  }
}
