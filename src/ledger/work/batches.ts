import type { FailedBatch } from '../../memory/reports/status.js';
import { storable } from '../../memory/text/clean-text.js';
import { toIso } from '../../memory/time.js';
import type { BatchRow } from '../../storage/tables.js';
import { type Binding, nowMs, visibleScopes } from '../binding.js';
import { selectFrom, updateTable } from '../queries.js';
import { markDue } from './queue.js';

export const MAX_ATTEMPTS = 5;
const MAX_EPISODES = 100;

/** Waits of 30 seconds, then 2, 8 and 32 minutes. */
const FIRST_BACKOFF_MS = 30_000;
const BACKOFF_FACTOR = 4;

interface Members {
  scope: string;
  episodeIds: string[];
}

export type ClaimedBatch = BatchRow & Members;

/**
 * Claims the oldest due batch, or forms a new one of at most `tokens`. The attempt is counted at once, so a batch that
 * crashes its worker is eventually parked too.
 */
export async function claimBatch(binding: Binding, tokens: number): Promise<ClaimedBatch | undefined> {
  await updateTable(binding, 'batches')
    .set({ parked: 1, lastError: 'The worker stopped while reading this batch.' })
    .where('parked', '=', 0)
    .where('attempts', '>=', MAX_ATTEMPTS)
    .execute();
  const due = await selectFrom(binding, 'batches')
    .selectAll()
    .where('parked', '=', 0)
    .where('retryAt', '<=', nowMs(binding))
    .orderBy('id')
    .limit(1)
    .executeTakeFirst();
  const batch = due ?? (await formBatch(binding, tokens));
  if (!batch) return undefined;

  const attempts = batch.attempts + 1;
  await updateBatch(binding, batch.id, { attempts });
  const members = await queued(binding, batch.id).execute();
  return { ...batch, attempts, episodeIds: members.map(({ episodeId }) => episodeId) };
}

/** Backs the batch off, or parks it after the last attempt. */
export function failBatch(binding: Binding, { id, attempts }: ClaimedBatch, error: string): Promise<void> {
  return updateBatch(binding, id, {
    lastError: storable(error),
    parked: attempts >= MAX_ATTEMPTS ? 1 : 0,
    retryAt: nowMs(binding) + FIRST_BACKOFF_MS * BACKOFF_FACTOR ** (attempts - 1),
  });
}

/** Undoes the count of an attempt that failed for a reason unrelated to the batch. */
export function returnBatch(binding: Binding, batch: ClaimedBatch): Promise<void> {
  return updateBatch(binding, batch.id, { attempts: batch.attempts - 1 });
}

/** Splits a batch in two, after the model's output was truncated. Both halves keep the error of an earlier attempt. */
export async function splitBatch(binding: Binding, batch: ClaimedBatch): Promise<void> {
  await returnBatch(binding, batch);
  const { scope, episodeIds, lastError } = batch;
  await createBatch(
    binding,
    { scope, episodeIds: episodeIds.slice(Math.ceil(episodeIds.length / 2)) },
    lastError,
  );
}

/** Makes every parked or waiting batch due, with its attempts restored. */
export async function retryBatches(binding: Binding): Promise<void> {
  await updateTable(binding, 'batches').set({ attempts: 0, parked: 0, retryAt: 0 }).execute();
  await markDue(binding);
}

/** For erasure: a model's error may quote the messages that it was sent. */
export async function forgetBatchErrors(binding: Binding): Promise<void> {
  await updateTable(binding, 'batches')
    .set({ lastError: 'Its error was dropped by an erasure. Retry it to see the cause.' })
    .where('lastError', 'is not', null)
    .execute();
}

/** Batches that have failed and not yet succeeded, with their sizes. */
export async function listFailedBatches(binding: Binding): Promise<FailedBatch[]> {
  const { subject } = binding;
  const rows = await selectFrom(binding, 'batches')
    .selectAll()
    .select((batch) =>
      batch
        .selectFrom('pendingEpisodes')
        .select((rows) => rows.fn.countAll<number>().as('count'))
        .where('subject', '=', subject)
        .whereRef('batchId', '=', 'batches.id')
        .$asScalar()
        .$notNull()
        .as('episodes'),
    )
    .where('lastError', 'is not', null)
    .orderBy('id')
    .execute();
  return rows.map(({ id, episodes, attempts, parked, retryAt, lastError }) => ({
    id,
    episodes,
    attempts,
    parked: parked === 1,
    retryAt: parked ? null : toIso(retryAt),
    error: lastError ?? '',
  }));
}

function queued(binding: Binding, batchId: string) {
  return selectFrom(binding, 'pendingEpisodes')
    .selectAll()
    .where('batchId', '=', batchId)
    .orderBy('episodeId');
}

async function formBatch(binding: Binding, tokens: number): Promise<BatchRow | undefined> {
  const next = fill(await queued(binding, '').limit(MAX_EPISODES).execute(), tokens);
  return next && createBatch(binding, next, null);
}

/** The oldest unread episodes of the scopes in view, parked ones included, as one batch. It claims nothing. */
export async function peekBatch(binding: Binding, tokens: number): Promise<Members | undefined> {
  const scopes = visibleScopes(binding);
  const waiting = await selectFrom(binding, 'pendingEpisodes')
    .selectAll()
    .$if(scopes !== undefined, (query) => query.where('scope', 'in', scopes ?? []))
    .orderBy('episodeId')
    .limit(MAX_EPISODES)
    .execute();
  return fill(waiting, tokens);
}

function fill(
  waiting: { episodeId: string; scope: string; tokens: number }[],
  tokens: number,
): Members | undefined {
  const scope = waiting[0]?.scope;
  if (scope === undefined) return undefined;
  const episodeIds: string[] = [];
  let left = tokens;
  for (const episode of waiting.filter((episode) => episode.scope === scope)) {
    left -= episode.tokens;
    if (left < 0 && episodeIds.length > 0) break;
    episodeIds.push(episode.episodeId);
  }
  return { scope, episodeIds };
}

async function createBatch(
  binding: Binding,
  { scope, episodeIds }: Members,
  lastError: string | null,
): Promise<BatchRow> {
  const { database, subject } = binding;
  // Named after its first episode, so that batches, and the halves of a split one, sort in the order of arrival.
  const batch: BatchRow = {
    subject,
    id: `b${episodeIds[0]?.slice(1)}`,
    scope,
    attempts: 0,
    retryAt: 0,
    parked: 0,
    lastError,
  };
  await database.insertInto('batches').values(batch).execute();
  await updateTable(binding, 'pendingEpisodes')
    .set({ batchId: batch.id })
    .where('episodeId', 'in', episodeIds)
    .execute();
  return batch;
}

async function updateBatch(binding: Binding, id: string, columns: Partial<BatchRow>): Promise<void> {
  await updateTable(binding, 'batches').set(columns).where('id', '=', id).execute();
}
