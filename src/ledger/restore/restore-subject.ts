import { nameKey } from '../../memory/records/statement.js';
import { chunks } from '../../storage/in-chunks.js';
import type { LinkRow } from '../../storage/tables.js';
import { asOwner, type Binding, ensureSubject, rolledBack, transact } from '../binding.js';
import { addNames, findEntities, readMerges, redirect } from '../entity-names.js';
import { lengthenConversation } from '../episodes/conversations.js';
import { addLinks } from '../links.js';
import { refreshInUnit } from '../memory-index.js';
import { insertMissing, selectFrom, updateTable } from '../queries.js';
import { toIndexed } from '../records.js';
import { addToTotals, memoryTotals } from '../totals.js';
import { withUnit } from '../unit-of-work.js';
import { markDue } from '../work/queue.js';
import type { LedgerRecord, RecordOf, SubjectRecord } from './records.js';
import {
  existingIds,
  type Restoration,
  type Restored,
  restoreCandidate,
  restoreEpisodes,
  restoreMemory,
} from './restore-records.js';

export interface RestoreOptions {
  dryRun: boolean;
  /** Called with each record's outcome. `foreign` means a hash that was made with another store's key. */
  onRecord(record: LedgerRecord, outcome: Restored | 'foreign'): void;
}

/** Limits how many episodes' texts are in memory at once. */
const EPISODES_PER_STEP = 200;

/**
 * Restores an exported subject, all or nothing. An empty subject becomes an exact copy. Any other gains what it
 * lacks and has not erased, and keeps its own version of what it has.
 */
export async function restoreSubject(
  scoped: Binding,
  exported: SubjectRecord,
  records: AsyncIterable<LedgerRecord>,
  { dryRun, onRecord }: RestoreOptions,
): Promise<void> {
  await (dryRun ? rolledBack : transact)(asOwner(scoped), async (binding) => {
    const restoration = await begin(binding, exported);
    const sameKey = restoration.markerKey === exported.markerKey;
    const episodes: RecordOf<'episode'>[] = [];
    const links: LinkRow[] = [];
    const flush = async (): Promise<void> => {
      const batch = episodes.splice(0);
      const outcomes = batch.length > 0 ? await restoreEpisodes(restoration, batch) : [];
      for (const [index, episode] of batch.entries()) onRecord(episode, outcomes[index] ?? 'known');
    };

    for await (const record of records) {
      if (record.type === 'episode') {
        if (episodes.push(record) === EPISODES_PER_STEP) await flush();
        continue;
      }
      await flush();
      const keyed = record.type === 'marker' || record.type === 'conversation';
      const outcome = keyed && !sameKey ? 'foreign' : await restoreRecord(restoration, record);
      onRecord(record, outcome);
      if (record.type !== 'memory' || outcome !== 'restored') continue;
      for (const link of record.links) links.push({ ...link, subject: binding.subject, fromId: record.id });
    }
    await flush();
    await restoreMerges(restoration);
    await finish(restoration, links);
  });
}

async function begin(
  binding: Binding,
  { markerKey, revision, createdAt }: SubjectRecord,
): Promise<Restoration> {
  const ownKey = await ensureSubject(binding);
  let merging = false;
  for (const table of ['episodes', 'erasureMarkers', 'conversations', 'memories', 'entities'] as const) {
    const row = selectFrom(binding, table).select('subject').limit(1);
    merging ||= (await row.executeTakeFirst()) !== undefined;
  }
  if (!merging) {
    await updateTable(binding, 'subjects')
      .set((row) => ({ markerKey, createdAt, revision: row('revision', '+', revision) }))
      .execute();
  }
  return {
    binding,
    merging,
    markerKey: merging ? ownKey : markerKey,
    newEpisodes: new Set(),
    newMemories: new Set(),
    entities: [],
    newlyMentioned: new Set(),
    refusedAliases: new Set(),
  };
}

async function restoreRecord(
  restoration: Restoration,
  record: Exclude<LedgerRecord, { type: 'episode' }>,
): Promise<Restored> {
  const { binding } = restoration;
  const { subject } = binding;
  switch (record.type) {
    case 'memory':
      return restoreMemory(restoration, record);
    case 'candidate':
      return restoreCandidate(restoration, record);
    case 'entity':
      return restoreEntity(restoration, record);
    case 'conversation':
      await lengthenConversation(binding, record.key, record.length);
      return 'restored';
    case 'marker':
      await insertMissing(binding, 'erasureMarkers', [{ subject, marker: record.marker }]);
      return 'restored';
    case 'usage': {
      const { type: _, ...row } = record;
      await insertMissing(binding, 'modelUsage', [{ subject, ...row }]);
      return 'restored';
    }
    case 'predicate':
      await insertMissing(binding, 'predicates', [
        { subject, name: record.name, definition: record.definition },
      ]);
      return 'restored';
  }
}

/** When merging, entities come from the memories that are restored, so that no erased name returns. */
async function restoreEntity(
  { binding, merging, entities }: Restoration,
  entity: RecordOf<'entity'>,
): Promise<Restored> {
  const { database, subject } = binding;
  const { id, name, entityType, mergedInto, names } = entity;
  if (merging) entities.push(entity);
  if (merging || (await existingIds(binding, 'entities', [id])).size > 0) return 'known';
  await database.insertInto('entities').values({ subject, id, name, type: entityType, mergedInto }).execute();
  await insertMissing(
    binding,
    'entityNames',
    names.map((row) => ({ ...row, subject, entityId: id })),
  );
  return 'restored';
}

async function finish({ binding, newMemories }: Restoration, links: LinkRow[]): Promise<void> {
  const targets = await existingIds(
    binding,
    'memories',
    links.map(({ toId }) => toId),
  );
  const whole = links.filter(({ toId }) => targets.has(toId));
  await insertMissing(binding, 'links', whole);
  // Add the reverse of each mutual link to a memory that existed before the restore.
  for (const { fromId, type, toId } of whole)
    if (!newMemories.has(toId)) await addLinks(binding, fromId, type, [toId]);
  // All are counted first, since refreshing one may recount its rivals.
  for (const ids of chunks([...newMemories])) await addToTotals(binding, await memoryTotals(binding, ids));
  for (const ids of chunks([...newMemories])) {
    await withUnit(binding, async (unit) => {
      await refreshInUnit(unit, ids);
      for (const record of await unit.records(ids)) unit.indexClaim(toIndexed(record));
    });
  }
  await markDue(binding);
}

type Entity = RecordOf<'entity'>;

/**
 * When merging, applies the export's entity merges and aliases by name, since the ids differ. Only those that involve a
 * restored memory apply, so importing an old export doesn't redo a merge that was undone.
 */
async function restoreMerges({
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
