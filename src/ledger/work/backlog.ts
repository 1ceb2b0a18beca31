import { type Binding, nowMs } from '../binding.js';
import { waitingCandidateIds } from '../staging/read-candidates.js';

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
