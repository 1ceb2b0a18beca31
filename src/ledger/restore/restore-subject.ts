import { chunks, inChunks } from '../../storage/in-chunks.js';
import type { LinkRow } from '../../storage/tables.js';
import { refreshInUnit } from '../apply/refresh-index.js';
import { asOwner, type Binding, ensureSubject, rehearse, transact } from '../binding.js';
import { lengthenConversation } from '../episodes/conversations.js';
import { addLinks } from '../links.js';
import { toIndexed } from '../records/read-records.js';
import { addToTotals, memoryTotals } from '../totals.js';
import { withUnit } from '../unit-of-work.js';
import { markDue } from '../work/queue.js';
import type { LedgerRecord, RecordOf, SubjectRecord } from './records.js';
import { existingIds, type Restoration, type Restored } from './restoration.js';
import { restoreCandidate } from './restore-candidate.js';
import { restoreEpisodes } from './restore-episodes.js';
import { restoreMemory } from './restore-memory.js';
import { restoreMerges } from './restore-merges.js';

export interface RestoreOptions {
  dryRun: boolean;
  /** Hears what became of each record. `foreign` is for a marker that only its own store's key can read. */
  onRecord(record: LedgerRecord, outcome: Restored | 'foreign'): void;
}

/** Their whole texts are held at once. */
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
  await (dryRun ? rehearse : transact)(asOwner(scoped), async (binding) => {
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
  const { database, subject } = binding;
  const ownKey = await ensureSubject(binding);
  let merging = false;
  for (const table of ['episodes', 'erasureMarkers', 'conversations', 'memories', 'entities'] as const) {
    const row = database.selectFrom(table).select('subject').where('subject', '=', subject).limit(1);
    merging ||= (await row.executeTakeFirst()) !== undefined;
  }
  if (!merging) {
    await database
      .updateTable('subjects')
      .set((row) => ({ markerKey, createdAt, revision: row('revision', '+', revision) }))
      .where('subject', '=', subject)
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
  const { database, subject } = binding;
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
      await database
        .insertInto('erasureMarkers')
        .values({ subject, marker: record.marker })
        .onConflict((conflict) => conflict.doNothing())
        .execute();
      return 'restored';
    case 'usage': {
      const { type: _, ...row } = record;
      await database
        .insertInto('modelUsage')
        .values({ subject, ...row })
        .onConflict((conflict) => conflict.doNothing())
        .execute();
      return 'restored';
    }
    case 'predicate':
      await database
        .insertInto('predicates')
        .values({ subject, name: record.name, definition: record.definition })
        .onConflict((conflict) => conflict.doNothing())
        .execute();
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
  await inChunks(names, (rows) =>
    database
      .insertInto('entityNames')
      .values(rows.map((row) => ({ ...row, subject, entityId: id })))
      .onConflict((conflict) => conflict.doNothing()),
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
  await inChunks(whole, (rows) =>
    binding.database
      .insertInto('links')
      .values(rows)
      .onConflict((conflict) => conflict.doNothing()),
  );
  // A memory that was here already lacks its side of a mutual link.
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
