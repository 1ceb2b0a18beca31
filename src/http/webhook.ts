import { createHmac } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { leaseWebhook, readFeed, readWebhookCursor, WEBHOOK_LEASE_MS } from '../ledger/feed.js';
import { messageOf, SedimentError, toSedimentError } from '../memory/errors.js';
import { parseInput } from '../memory/parse-input.js';
import type { FeedItem } from '../memory/records/feed.js';
import type { Storage } from '../storage/storage.js';

/** How long the receiver may take to answer. */
const ANSWER_MS = 15_000;
/** A round starts no request after this long, so that its last request ends before the lease expires. */
const ROUND_MS = (WEBHOOK_LEASE_MS - ANSWER_MS) / 2;
/** The cursor is saved once a round, so a crash repeats no more items than this. */
const ITEMS_PER_ROUND = 100;
const MAX_BACKOFF_MS = 5 * 60_000;

const URL_RULE = 'must begin with http:// or https://, and hold no name or password';
const urlSchema = z
  .url({ protocol: /^https?$/, error: URL_RULE, abort: true })
  .transform((url) => new URL(url))
  .refine(({ username, password }) => username + password === '', URL_RULE);

const SECRET_RULE =
  'must be "whsec_" and then 24 to 64 bytes in base64. Make one with: echo whsec_$(openssl rand -base64 32)';
const secretSchema = z
  .string(SECRET_RULE)
  .trim()
  .regex(/^whsec_[A-Za-z\d+/]+={0,2}$/, SECRET_RULE)
  .transform((secret) => Buffer.from(secret.slice('whsec_'.length), 'base64'))
  .refine(({ length }) => length >= 24 && length <= 64, SECRET_RULE);

export interface WebhookOptions {
  url: string;
  secret: string | undefined;
  /** How often to look for new items. After each failure in a row the wait doubles. */
  pollMs?: number;
  /** The item is tried again. `status` is the receiver's, if it answered. */
  onFailure(error: SedimentError, status?: number): void;
}

export interface Webhook {
  /** Resolves once the lease is released. With `drain`, it first delivers the waiting items, unless one fails. */
  stop(options?: { drain?: boolean }): Promise<void>;
}

/**
 * Posts the store's change feed to one address, signed as Standard Webhooks: in order, and each item at least once.
 * Any number of processes may do so on one database, and take turns.
 */
export async function startWebhook(storage: Storage, options: WebhookOptions): Promise<Webhook> {
  const url = parseInput(urlSchema, options.url, 'webhook');
  const key = parseInput(secretSchema, options.secret, 'webhookSecret');
  const { pollMs = 1_000, onFailure } = options;
  const [stopping, interruption] = [new AbortController(), new AbortController()];
  let failures = 0;
  await readWebhookCursor(storage);

  /** False when there was nothing for this process to deliver. */
  async function deliverRound(): Promise<boolean> {
    let cursor = await readWebhookCursor(storage);
    const { items } = await readFeed(storage, { after: cursor, limit: ITEMS_PER_ROUND });
    const lease = items.length > 0 && (await leaseWebhook(storage, cursor));
    if (!lease) return false;
    const endsAt = performance.now() + ROUND_MS;
    try {
      for (const item of items) {
        if (performance.now() > endsAt) break;
        await post(url, key, item, interruption.signal);
        [cursor, failures] = [item.cursor, 0];
      }
    } finally {
      await lease.release(cursor);
    }
    return true;
  }

  function report(cause: unknown): false {
    if (interruption.signal.aborted) return false;
    failures += 1;
    const error = toSedimentError(cause, storage.dialect.explain);
    onFailure(error, error.cause instanceof Response ? error.cause.status : undefined);
    return false;
  }

  async function run(): Promise<void> {
    for (;;) {
      const isLast = stopping.signal.aborted;
      while (!interruption.signal.aborted && (await deliverRound().catch(report)));
      if (isLast) return;
      const waitMs = Math.min(pollMs * 2 ** failures, MAX_BACKOFF_MS) * (0.75 + Math.random() / 4);
      // The sleep rejects only when `stop` is called.
      await sleep(waitMs, undefined, { signal: stopping.signal }).catch(() => {});
    }
  }

  const finished = run();
  return {
    stop({ drain = false } = {}) {
      if (!drain) interruption.abort();
      stopping.abort();
      return finished;
    },
  };
}

async function post(url: URL, key: Buffer, item: FeedItem, signal: AbortSignal): Promise<void> {
  const topic = item.memoryId ? 'memory' : item.candidateId ? 'candidate' : 'feed';
  const type = `${topic}.${item.type}`;
  const body = JSON.stringify({ type, timestamp: item.at, data: item });
  const sentAt = String(Math.floor(Date.now() / 1_000));
  const signature = createHmac('sha256', key).update(`${item.id}.${sentAt}.${body}`).digest('base64');
  const failure = (reason: string, cause: unknown) =>
    new SedimentError('unavailable', `The webhook at ${url.origin} ${reason}. It will be tried again.`, {
      cause,
    });

  const timeout = AbortSignal.timeout(ANSWER_MS);
  const response = await fetch(url, {
    method: 'POST',
    headers: {
      'Content-Type': 'application/json',
      'Webhook-Id': item.id,
      'Webhook-Timestamp': sentAt,
      'Webhook-Signature': `v1,${signature}`,
    },
    body,
    // Redirects are not followed, so that items go only to the configured address.
    redirect: 'manual',
    signal: AbortSignal.any([signal, timeout]),
  }).catch((cause) => {
    const reason = timeout.aborted
      ? `in ${ANSWER_MS / 1_000} seconds`
      : `(${messageOf(cause.cause ?? cause)})`;
    throw failure(`gave no answer ${reason}`, cause);
  });
  await response.body?.cancel();
  if (!response.ok) throw failure(`answered with status ${response.status}`, response);
}
