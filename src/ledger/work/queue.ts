import { estimateTokens } from '../../memory/text/tokens.js';
import { inChunks } from '../../storage/in-chunks.js';
import type { EpisodeRow } from '../../storage/tables.js';
import { type Binding, nowMs } from '../binding.js';
import { waitingCandidateIds } from '../candidates.js';

/** Notes that the subject has work, keeping its place in the line if it is already waiting. */
export async function markDue(binding: Binding): Promise<void> {
  const dueAt = nowMs(binding);
  await binding.database
    .insertInto('work')
    .values({ subject: binding.subject, dueAt, leaseToken: null, leaseUntil: 0 })
    .onConflict((conflict) =>
      conflict
        .column('subject')
        .doUpdateSet({ dueAt })
        .where((row) => row.or([row('work.dueAt', 'is', null), row('work.dueAt', '>', dueAt)])),
    )
    .execute();
}

/** Whether a worker may take the subject now. */
export async function isDue(binding: Binding): Promise<boolean> {
  const due = binding.database
    .selectFrom('work')
    .select('subject')
    .where('subject', '=', binding.subject)
    .where('dueAt', '<=', nowMs(binding));
  return (await due.executeTakeFirst()) !== undefined;
}

export async function queueEpisodes(binding: Binding, episodes: EpisodeRow[]): Promise<void> {
  const { database, subject } = binding;
  await inChunks(episodes, (chunk) =>
    database.insertInto('pendingEpisodes').values(
      chunk.map(({ id, scope, text }) => ({
        subject,
        episodeId: id,
        scope,
        tokens: estimateTokens(text),
        batchId: '',
      })),
    ),
  );
  await markDue(binding);
}

/** Takes episodes off the queue, and drops any batch that this leaves empty. */
export async function dequeueEpisodes({ database, subject }: Binding, episodeIds: string[]): Promise<void> {
  const removed = await inChunks(episodeIds, (ids) =>
    database
      .deleteFrom('pendingEpisodes')
      .where('subject', '=', subject)
      .where('episodeId', 'in', ids)
      .returning('batchId'),
  );
  const waiting = database.selectFrom('pendingEpisodes').select('batchId').where('subject', '=', subject);
  await inChunks([...new Set(removed.map(({ batchId }) => batchId))], (ids) =>
    database
      .deleteFrom('batches')
      .where('subject', '=', subject)
      .where('id', 'in', ids)
      .where('id', 'not in', waiting.where('batchId', 'in', ids)),
  );
}

export async function countPendingEpisodes({ database, subject }: Binding): Promise<number> {
  const { count } = await database
    .selectFrom('pendingEpisodes')
    .select((rows) => rows.fn.countAll<number>().as('count'))
    .where('subject', '=', subject)
    .executeTakeFirstOrThrow();
  return count;
}

/** The episodes up to this one wait for a fuller batch. */
export interface Deferral {
  lastEpisodeId: string;
  until: number;
}

/** When the subject next has something to extract or decide; null when it has nothing. */
export async function nextDue(binding: Binding, deferral?: Deferral): Promise<number | null> {
  const { database, subject } = binding;
  const episode = database
    .selectFrom('pendingEpisodes')
    .select('episodeId')
    .where('subject', '=', subject)
    .where('batchId', '=', '')
    .where('episodeId', '>', deferral?.lastEpisodeId ?? '');
  const candidate = database
    .selectFrom('pendingCandidates')
    .select('candidateId')
    .where('subject', '=', subject)
    .where('status', '=', 'pending');
  if ((await episode.limit(1).executeTakeFirst()) || (await candidate.limit(1).executeTakeFirst()))
    return nowMs(binding);
  const batch = await database
    .selectFrom('batches')
    .select('retryAt')
    .where('subject', '=', subject)
    .where('parked', '=', 0)
    .orderBy('retryAt')
    .limit(1)
    .executeTakeFirst();
  const times = [batch?.retryAt, deferral?.until].filter((time) => time !== undefined);
  return times.length > 0 ? Math.max(Math.min(...times), nowMs(binding)) : null;
}

// Ids sort by time, so the newest that waits marks off the work in hand from whatever arrives later.

/** The newest episode that waits to be read; '' if there is none. */
export async function lastQueuedEpisode({ database, subject }: Binding): Promise<string> {
  const last = await database
    .selectFrom('pendingEpisodes')
    .select('episodeId')
    .where('subject', '=', subject)
    .orderBy('episodeId', 'desc')
    .limit(1)
    .executeTakeFirst();
  return last?.episodeId ?? '';
}

/** The newest candidate that has no resolution; '' if there is none. */
export async function lastWaitingCandidate({ database, subject }: Binding): Promise<string> {
  const last = await database
    .selectFrom('pendingCandidates')
    .select('candidateId')
    .where('subject', '=', subject)
    .orderBy('candidateId', 'desc')
    .limit(1)
    .executeTakeFirst();
  return last?.candidateId ?? '';
}

/** The size of the first `limit` episodes that are in no batch yet, and when they arrived. Nothing if there are none. */
export async function measureUnbatched(
  { database, subject }: Binding,
  limit: number,
): Promise<{ messages: number; tokens: number; firstAt: number; lastAt: number } | undefined> {
  const rows = await database
    .selectFrom('pendingEpisodes')
    .innerJoin('episodes', (join) =>
      join
        .onRef('episodes.subject', '=', 'pendingEpisodes.subject')
        .onRef('episodes.id', '=', 'pendingEpisodes.episodeId'),
    )
    .select(['pendingEpisodes.tokens', 'episodes.recordedAt'])
    .where('pendingEpisodes.subject', '=', subject)
    .where('batchId', '=', '')
    .orderBy('episodeId')
    .limit(limit)
    .execute();
  if (rows.length === 0) return undefined;
  const arrivals = rows.map(({ recordedAt }) => recordedAt);
  return {
    messages: rows.length,
    tokens: rows.reduce((sum, { tokens }) => sum + tokens, 0),
    firstAt: Math.min(...arrivals),
    lastAt: Math.max(...arrivals),
  };
}

/** Whether any episode up to this one can be read now. One whose batch is parked or backing off can't. */
export async function hasEpisodesDue(
  binding: Binding,
  lastEpisodeId: string,
  { retriesOnly = false } = {},
): Promise<boolean> {
  const { database, subject } = binding;
  const queued = database
    .selectFrom('pendingEpisodes')
    .select('episodeId')
    .where('subject', '=', subject)
    .where('episodeId', '<=', lastEpisodeId)
    .limit(1);
  const dueBatches = database
    .selectFrom('batches')
    .select('id')
    .where('subject', '=', subject)
    .where('parked', '=', 0)
    .where('retryAt', '<=', nowMs(binding));
  const due = await queued
    .where((row) =>
      row.or([...(retriesOnly ? [] : [row('batchId', '=', '')]), row('batchId', 'in', dueBatches)]),
    )
    .executeTakeFirst();
  return due !== undefined;
}

/** A page of the pending candidates up to this one, oldest first. */
export async function pendingUpTo(
  binding: Binding,
  lastCandidateId: string,
  page: { limit: number; after?: string },
): Promise<string[]> {
  const ids = await waitingCandidateIds(binding, { ...page, statuses: ['pending'] });
  return ids.filter((id) => id <= lastCandidateId);
}
