import type { ChangeRef } from '../../memory/records/memory.js';
import { nameKey, type Statement } from '../../memory/records/statement.js';
import { inChunks } from '../../storage/in-chunks.js';
import { blankRow } from '../apply/index-of.js';
import { linkEntities } from '../entities/mentions.js';
import { loadEpisodeRows } from '../episodes/read-episodes.js';
import { queueEpisodes } from '../work/queue.js';
import type { RecordOf } from './records.js';
import { allExist, existingIds, isSupported, type Restoration, type Restored } from './restoration.js';

type Memory = RecordOf<'memory'>;

/** Writes a memory with its whole history. Its links and its indexes wait until all memories are in. */
export async function restoreMemory(restoration: Restoration, memory: Memory): Promise<Restored> {
  const { binding, merging, newMemories } = restoration;
  const { database, subject } = binding;
  const statements = memory.changes.map(({ statement }): Statement => JSON.parse(statement));
  const refusal = await refusalOf(restoration, memory);
  if (refusal) {
    for (const alias of statements.flatMap(({ mentions }) => mentions.flatMap(({ aliases }) => aliases)))
      restoration.refusedAliases.add(nameKey(alias));
    await extractAfresh(restoration, memory);
    return refusal;
  }

  const { id, scope, changes, evidence, signals } = memory;
  const owned = <Row>(rows: Row[]): (Row & { subject: string; memoryId: string })[] =>
    rows.map((row) => ({ ...row, subject, memoryId: id }));
  await database.insertInto('memories').values(blankRow({ subject, id, scope })).execute();
  await inChunks(owned(changes), (rows) => database.insertInto('changes').values(rows));
  await inChunks(owned(evidence), (rows) =>
    database
      .insertInto('evidence')
      .values(rows)
      .onConflict((conflict) => conflict.doNothing()),
  );
  await inChunks(owned(signals), (rows) =>
    database
      .insertInto('signals')
      .values(rows)
      .onConflict((conflict) => conflict.doNothing()),
  );

  if (merging) {
    // The subject has entities of its own by these names.
    await linkEntities(binding, id, statements.at(-1) as Statement);
    for (const entityId of memory.entityIds) restoration.newlyMentioned.add(entityId);
  } else {
    const entityIds = await existingIds(binding, 'entities', memory.entityIds);
    const mentions = owned([...entityIds].map((entityId) => ({ entityId })));
    await inChunks(mentions, (rows) => database.insertInto('mentions').values(rows));
  }
  newMemories.add(id);
  return 'restored';
}

async function refusalOf(restoration: Restoration, memory: Memory): Promise<Restored | undefined> {
  const { binding, merging } = restoration;
  if (await allExist(binding, 'memories', [memory.id])) return 'known';
  const changeIds = memory.changes.map(({ id }) => id);
  if ((await existingIds(binding, 'changes', changeIds)).size > 0) return 'known';
  if (!(await isSupported(restoration, memory.evidence))) return 'unsupported';
  if (!merging) return undefined;
  const sources = memory.changes.flatMap(({ derivedFrom }): ChangeRef[] => JSON.parse(derivedFrom));
  const sourceIds = sources.map(({ memoryId }) => memoryId).filter((id) => id !== memory.id);
  return (await allExist(binding, 'memories', sourceIds)) ? undefined : 'unsupported';
}

/** Two histories of one memory can't be joined, so the new episodes behind the other one are read again. */
async function extractAfresh({ binding, newEpisodes }: Restoration, { evidence }: Memory): Promise<void> {
  const ids = evidence.map(({ episodeId }) => episodeId).filter((id) => newEpisodes.delete(id));
  if (ids.length === 0) return;
  const rows = await loadEpisodeRows(binding, ids);
  await queueEpisodes(
    binding,
    rows.filter(({ withdrawnAt }) => withdrawnAt === null),
  );
}
