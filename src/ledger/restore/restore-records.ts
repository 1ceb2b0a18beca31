import { groupBy, idsOf } from '../../memory/collections.js';
import type { Candidate, Receipt } from '../../memory/records/candidate.js';
import type { ChangeRef } from '../../memory/records/memory.js';
import { nameKey, type Statement } from '../../memory/records/statement.js';
import { toMs } from '../../memory/time.js';
import { inChunks } from '../../storage/in-chunks.js';
import type { EpisodeRow } from '../../storage/tables.js';
import type { Binding } from '../binding.js';
import { saveTargets, storedTargetsOf } from '../candidates.js';
import { insertEpisodes } from '../episodes/add-episodes.js';
import {
  conversationKeyOf,
  episodeMarkerOf,
  findMarked,
  lengthenConversation,
} from '../episodes/conversations.js';
import { previewMessages } from '../episodes/match-messages.js';
import { loadEpisodeRows } from '../episodes/read-episodes.js';
import { appendToFeed } from '../feed.js';
import { blankRow } from '../memory-index.js';
import { linkEntities } from '../mentions.js';
import { insertMissing, insertRows, selectFrom } from '../queries.js';
import { queueEpisodes } from '../work/queue.js';
import type { RecordOf } from './records.js';

export type Restored = 'restored' | 'known' | 'erased' | 'unsupported';

/** What the steps of one restore share. */
export interface Restoration {
  /** A binding to all scopes, inside the restore's transaction. */
  readonly binding: Binding;
  /** The subject was not empty, so each record is checked against what the subject has and what it has erased. */
  readonly merging: boolean;
  readonly markerKey: string;
  /** When merging: episodes that this restore added and has not queued for extraction. */
  readonly newEpisodes: Set<string>;
  readonly newMemories: Set<string>;
  /** When merging: the export's entities, and the ids of those that a restored memory mentions. */
  readonly entities: RecordOf<'entity'>[];
  readonly newlyMentioned: Set<string>;
  /** The keys of aliases from memories that were not restored. They may have been erased in this store. */
  readonly refusedAliases: Set<string>;
}

/** Those of the ids that a table holds. */
export async function existingIds(
  binding: Binding,
  table: 'episodes' | 'memories' | 'candidates' | 'entities' | 'changes',
  ids: string[],
): Promise<Set<string>> {
  const rows = await inChunks([...new Set(ids)], (chunk) =>
    selectFrom(binding, table).select('id').where('id', 'in', chunk),
  );
  return new Set(idsOf(rows));
}

async function allExist(binding: Binding, table: 'episodes' | 'memories', ids: string[]): Promise<boolean> {
  return (await existingIds(binding, table, ids)).size === new Set(ids).size;
}

/**
 * Whether the store has the episodes that a record cites. When merging, the quoted text must match too. Erasing a
 * memory blanks that text, so an older export can't bring the memory back.
 */
async function isSupported(
  { binding, merging }: Restoration,
  spans: { episodeId: string; spanStart: number; spanEnd: number; quote: string }[],
): Promise<boolean> {
  const ids = spans.map(({ episodeId }) => episodeId);
  if (!merging) return allExist(binding, 'episodes', ids);
  const texts = new Map((await loadEpisodeRows(binding, ids)).map(({ id, text }) => [id, text]));
  return (
    spans.length > 0 &&
    spans.every((span) => texts.get(span.episodeId)?.slice(span.spanStart, span.spanEnd) === span.quote)
  );
}

type Episode = RecordOf<'episode'>;

export async function restoreEpisodes(restoration: Restoration, episodes: Episode[]): Promise<Restored[]> {
  const { binding, merging, markerKey, newEpisodes } = restoration;
  const refused = merging ? await refusals(restoration, episodes) : new Map<Episode, Restored>();
  const taken = await existingIds(binding, 'episodes', idsOf(episodes));
  const rows: EpisodeRow[] = [];
  const waiting: EpisodeRow[] = [];
  const outcomes = episodes.map((episode): Restored => {
    const refusal = taken.has(episode.id) ? 'known' : refused.get(episode);
    if (refusal) return refusal;
    const { type: _, pending, ...columns } = episode;
    const row = { ...columns, subject: binding.subject, saidAt: toMs(episode.at ?? undefined) ?? null };
    taken.add(row.id);
    rows.push(row);
    if (pending) waiting.push(row);
    else if (merging) newEpisodes.add(row.id);
    return 'restored';
  });

  await insertEpisodes(binding, rows);
  await queueEpisodes(binding, waiting);
  for (const [name, added] of groupBy(rows, ({ conversation }) => conversation)) {
    const length = Math.max(...added.map(({ position }) => position)) + 1;
    await lengthenConversation(binding, conversationKeyOf(markerKey, name), length);
  }
  return outcomes;
}

/** The episodes that the subject has erased, or holds under another id. */
async function refusals(
  { binding, markerKey }: Restoration,
  episodes: Episode[],
): Promise<Map<Episode, Restored>> {
  const refused = new Map<Episode, Restored>();
  const named = episodes.filter(({ externalId }) => externalId !== null);
  for (const group of groupBy(named, ({ scope, conversation }) =>
    JSON.stringify([scope, conversation]),
  ).values()) {
    const { scope, conversation } = group[0] as Episode;
    const messages = group.map(({ externalId, text }) => ({ id: externalId ?? '', text }));
    const previews = await previewMessages({ ...binding, scope }, conversation, messages);
    for (const [index, episode] of group.entries()) {
      if (previews[index] !== 'new') refused.set(episode, previews[index] === 'erased' ? 'erased' : 'known');
    }
  }
  const erased = await findMarked(binding, episodes, ({ id }) => episodeMarkerOf(markerKey, id));
  for (const episode of erased) refused.set(episode, 'erased');
  return refused;
}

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
    await queueForExtraction(restoration, memory);
    return refusal;
  }

  const { id, scope, changes, evidence, signals } = memory;
  const owned = <Row>(rows: Row[]): (Row & { subject: string; memoryId: string })[] =>
    rows.map((row) => ({ ...row, subject, memoryId: id }));
  await database.insertInto('memories').values(blankRow({ subject, id, scope })).execute();
  await insertRows(binding, 'changes', owned(changes));
  await insertMissing(binding, 'evidence', owned(evidence));
  await insertMissing(binding, 'signals', owned(signals));

  if (merging) {
    // Link by name, since the subject's entities have different ids from the export's.
    await linkEntities(binding, id, statements.at(-1) as Statement);
    for (const entityId of memory.entityIds) restoration.newlyMentioned.add(entityId);
  } else {
    const entityIds = await existingIds(binding, 'entities', memory.entityIds);
    const mentions = owned([...entityIds].map((entityId) => ({ entityId })));
    await insertRows(binding, 'mentions', mentions);
  }
  newMemories.add(id);
  return 'restored';
}

async function refusalOf(restoration: Restoration, memory: Memory): Promise<Restored | undefined> {
  const { binding, merging } = restoration;
  if (await allExist(binding, 'memories', [memory.id])) return 'known';
  const changeIds = idsOf(memory.changes);
  if ((await existingIds(binding, 'changes', changeIds)).size > 0) return 'known';
  if (!(await isSupported(restoration, memory.evidence))) return 'unsupported';
  if (!merging) return undefined;
  const sources = memory.changes.flatMap(({ derivedFrom }): ChangeRef[] => JSON.parse(derivedFrom));
  const sourceIds = sources.map(({ memoryId }) => memoryId).filter((id) => id !== memory.id);
  return (await allExist(binding, 'memories', sourceIds)) ? undefined : 'unsupported';
}

/** Queues the newly restored episodes of a memory that was not restored. Two histories of a memory can't be merged. */
async function queueForExtraction(
  { binding, newEpisodes }: Restoration,
  { evidence }: Memory,
): Promise<void> {
  const ids = evidence.map(({ episodeId }) => episodeId).filter((id) => newEpisodes.delete(id));
  if (ids.length === 0) return;
  const rows = await loadEpisodeRows(binding, ids);
  await queueEpisodes(
    binding,
    rows.filter(({ withdrawnAt }) => withdrawnAt === null),
  );
}

export async function restoreCandidate(
  restoration: Restoration,
  candidate: RecordOf<'candidate'>,
): Promise<Restored> {
  const { binding, merging } = restoration;
  const { database, subject } = binding;
  const { type: _, evidence, waiting, resolution, ...columns } = candidate;
  if ((await existingIds(binding, 'candidates', [candidate.id])).size > 0) return 'known';
  const cites = evidence.length > 0;
  if (cites && !(await isSupported(restoration, evidence))) return 'unsupported';
  if (merging && !(await hasItsMemories(restoration, candidate))) return 'unsupported';

  const owner = { subject, candidateId: candidate.id };
  await database
    .insertInto('candidates')
    .values({ subject, ...columns })
    .execute();
  await insertMissing(
    binding,
    'candidateEvidence',
    evidence.map((row) => ({ ...owner, ...row })),
  );
  await saveTargets(binding, candidate.id, storedTargetsOf(candidate, resolution));
  if (resolution) {
    const taken = await selectFrom(binding, 'resolutions')
      .select('candidateId')
      .where('requestId', '=', resolution.requestId)
      .executeTakeFirst();
    // Callers choose request ids, so two stores may well have used the same one.
    const requestId = taken ? `${resolution.requestId}:${candidate.id}` : resolution.requestId;
    await database
      .insertInto('resolutions')
      .values({ ...owner, ...resolution, requestId })
      .execute();
  } else if (waiting) {
    await database
      .insertInto('pendingCandidates')
      .values({ ...owner, ...waiting })
      .execute();
    if (waiting.status === 'held')
      await appendToFeed(binding, [{ type: 'held', scope: candidate.scope, candidateId: candidate.id }]);
  }
  return 'restored';
}

/** Whether this restore added the memories that a candidate changed, and the memories that it refers to exist. */
async function hasItsMemories(
  { binding, newMemories }: Restoration,
  { content, resolution }: RecordOf<'candidate'>,
): Promise<boolean> {
  const { proposal, confirms, refines, derivedFrom }: Candidate = JSON.parse(content);
  const named = [proposal?.memoryId, confirms, refines, ...derivedFrom.map(({ memoryId }) => memoryId)];
  const affected: Receipt['affected'] = resolution ? JSON.parse(resolution.receipt).affected : [];
  return (
    affected.every(({ memoryId }) => newMemories.has(memoryId)) &&
    (await allExist(
      binding,
      'memories',
      named.flatMap((id) => id ?? []),
    ))
  );
}
