import { estimateTokens } from '../../memory/text/tokens.js';
import { inChunks } from '../../storage/in-chunks.js';
import type { EpisodeRow } from '../../storage/tables.js';
import { type Binding, nowMs } from '../binding.js';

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
