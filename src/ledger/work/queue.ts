import { estimateTokens } from '../../memory/text/tokens.js';
import { inChunks } from '../../storage/in-chunks.js';
import { shareEventLoop } from '../../storage/share-event-loop.js';
import type { EpisodeRow } from '../../storage/tables.js';
import { type Binding, nowMs } from '../binding.js';
import { waitingCandidateIds } from '../candidates.js';
import { countRows, deleteFrom, insertRows, joinOn, selectFrom } from '../queries.js';

/** Marks the subject as having work. If it is already waiting, it keeps its place in the queue. */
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
  const due = selectFrom(binding, 'work').select('subject').where('dueAt', '<=', nowMs(binding));
  return (await due.executeTakeFirst()) !== undefined;
}

export async function queueEpisodes(binding: Binding, episodes: EpisodeRow[]): Promise<void> {
  const { subject } = binding;
  const rows = [];
  for (const { id, scope, text } of episodes) {
    await shareEventLoop();
    rows.push({ subject, episodeId: id, scope, tokens: estimateTokens(text), batchId: '' });
  }
  await insertRows(binding, 'pendingEpisodes', rows);
  await markDue(binding);
}

/** Takes episodes off the queue, and drops any batch that this leaves empty. */
export async function dequeueEpisodes(binding: Binding, episodeIds: string[]): Promise<void> {
  const removed = await inChunks(episodeIds, (ids) =>
    deleteFrom(binding, 'pendingEpisodes').where('episodeId', 'in', ids).returning('batchId'),
  );
  const waiting = selectFrom(binding, 'pendingEpisodes').select('batchId');
  await inChunks([...new Set(removed.map(({ batchId }) => batchId))], (ids) =>
    deleteFrom(binding, 'batches')
      .where('id', 'in', ids)
      .where('id', 'not in', waiting.where('batchId', 'in', ids)),
  );
}

export function countPendingEpisodes(binding: Binding): Promise<number> {
  return countRows(selectFrom(binding, 'pendingEpisodes'));
}

/** The episodes up to this one wait for a fuller batch. */
export interface Deferral {
  lastEpisodeId: string;
  until: number;
}

/** When the subject next has something to extract or decide; null when it has nothing. */
export async function nextDue(binding: Binding, deferral?: Deferral): Promise<number | null> {
  const episode = selectFrom(binding, 'pendingEpisodes')
    .select('episodeId')
    .where('batchId', '=', '')
    .where('episodeId', '>', deferral?.lastEpisodeId ?? '');
  const candidate = selectFrom(binding, 'pendingCandidates')
    .select('candidateId')
    .where('status', '=', 'pending');
  if ((await episode.limit(1).executeTakeFirst()) || (await candidate.limit(1).executeTakeFirst()))
    return nowMs(binding);
  const batch = await selectFrom(binding, 'batches')
    .select('retryAt')
    .where('parked', '=', 0)
    .orderBy('retryAt')
    .limit(1)
    .executeTakeFirst();
  const times = [batch?.retryAt, deferral?.until].filter((time) => time !== undefined);
  return times.length > 0 ? Math.max(Math.min(...times), nowMs(binding)) : null;
}

// Ids sort by time, so a worker uses the newest waiting id to tell its current work from later arrivals.

/** The newest episode that waits to be read; '' if there is none. */
export async function lastQueuedEpisode(binding: Binding): Promise<string> {
  const last = await selectFrom(binding, 'pendingEpisodes')
    .select('episodeId')
    .orderBy('episodeId', 'desc')
    .limit(1)
    .executeTakeFirst();
  return last?.episodeId ?? '';
}

/** The newest candidate that has no resolution; '' if there is none. */
export async function lastWaitingCandidate(binding: Binding): Promise<string> {
  const last = await selectFrom(binding, 'pendingCandidates')
    .select('candidateId')
    .orderBy('candidateId', 'desc')
    .limit(1)
    .executeTakeFirst();
  return last?.candidateId ?? '';
}

/** The size of the first `limit` episodes that are in no batch yet, and when they arrived. Nothing if there are none. */
export async function measureUnbatched(
  binding: Binding,
  limit: number,
): Promise<{ messages: number; tokens: number; firstAt: number; lastAt: number } | undefined> {
  const rows = await selectFrom(binding, 'pendingEpisodes')
    .innerJoin('episodes', (join) => joinOn(join, 'episodes.id', 'pendingEpisodes.episodeId'))
    .select(['pendingEpisodes.tokens', 'episodes.recordedAt'])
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
  const queued = selectFrom(binding, 'pendingEpisodes')
    .select('episodeId')
    .where('episodeId', '<=', lastEpisodeId)
    .limit(1);
  const dueBatches = selectFrom(binding, 'batches')
    .select('id')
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
