import type { Handler } from 'hono';
import { proxy } from 'hono/proxy';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { stableId } from '../formats/names.js';
import {
  DEFAULT_TIMEOUT_MS,
  latestExchange,
  queryOf,
  type Turn,
  tapReply,
  within,
} from '../integrations/chat-turns.js';
import { SedimentError, throwIfAborted } from '../memory/errors.js';
import { limits } from '../memory/limits.js';
import { parseInput } from '../memory/parse-input.js';
import { cleanText } from '../memory/text/clean-text.js';
import { toIso } from '../memory/time.js';
import { fetchWithoutTimeout } from '../models/remote/fetch-without-timeout.js';
import { contextOptionsSchema } from '../recall/recall-schemas.js';
import { addOptionsSchema } from '../store/methods/writing.js';
import { internalsOf, type StoreInternals } from '../store/open-store.js';
import { subjectOptionsSchema } from '../store/schemas.js';
import { messagesOf, replyOf, replyReader, spokenTurns, withRecalled } from './chat-completions.js';
import { describeForLog } from './failure.js';
import { authorize, openSubject } from './guards.js';
import { MEMORY_HEADER, queryReader, refuseLeftovers, SUBJECTS_PATH } from './protocol.js';
import { readJsonText } from './read-body.js';
import { callerOf, type HttpContext, type HttpEnv, type Route, type Services } from './services.js';

const BASE = `${SUBJECTS_PATH}/:subject/openai`;

export const chatQuerySchema = z.strictObject({
  ...subjectOptionsSchema.pick({ scope: true, alsoRead: true, speaker: true, sharePersonal: true }).shape,
  ...addOptionsSchema.shape,
  ...contextOptionsSchema.pick({ tokens: true, where: true }).shape,
  capture: z.boolean().default(true).describe('False only reads, and keeps nothing of the chat.'),
  timeoutMs: z
    .int()
    .min(1)
    .max(600_000)
    .default(DEFAULT_TIMEOUT_MS)
    .describe('How long a reply waits for the context, and then for the capture.'),
});
const readQuery = queryReader(chatQuerySchema);

/** OpenAI's API with a subject's memory. Its other routes would reach the operator's account, and aren't offered. */
export function proxyRoutes(services: Services): Route[] {
  return [
    ['POST', `${BASE}/chat/completions`, chatRoute(services)],
    ['POST', `${BASE}/embeddings`, plainRoute(services, '/embeddings')],
    ['GET', `${BASE}/models`, plainRoute(services, '/models')],
  ];
}

function chatRoute(services: Services): Handler<HttpEnv> {
  const { store, lanes, log } = services;
  const contexts = new ContextCache(internalsOf(store));

  return async (context) => {
    const request = context.req.raw;
    const subject = context.req.param('subject') ?? '';
    const query = new URL(request.url).searchParams;
    const options = parseInput(chatQuerySchema, readQuery(query), 'query');
    const { conversation, metadata, tokens, where, capture, timeoutMs, ...subjectOptions } = options;
    refuseLeftovers(query);
    authorize(context.var.grant, subject, capture ? 'write' : 'read');
    const memory = openSubject(store, context.var.grant, subject, subjectOptions);
    const upstream = upstreamOf(services);

    const body = await readBody(services, context);
    const messages = messagesOf(body.value);
    const turns = spokenTurns(messages);
    const isAsked = turns.some(({ role }) => role === 'user');
    const failed = (step: string, error: unknown): undefined =>
      void log({ event: 'failure', id: context.var.requestId, step, ...describeForLog(error) });

    async function recall(): Promise<string> {
      const asked = queryOf(turns);
      const step = {
        key: stableId(subject, JSON.stringify(options), asked),
        subjects: [subject, ...(options.alsoRead ?? [])],
        continuesLoop: messages.at(-1)?.role === 'tool',
      };
      const build = async () => (await memory.context(asked, { tokens, where })).text;
      return lanes.quick.run(callerOf(context), () => contexts.read(step, build));
    }

    async function keep(reply: string): Promise<void> {
      if (!capture || !isAsked) return;
      const all = [...turns, { role: 'assistant', content: reply } as const];
      const offered = conversation ? all : latestWithIds(all);
      const name = conversation ?? `chat-${toIso(internalsOf(store).clock().getTime()).slice(0, 10)}`;
      const adding = memory.add(offered.slice(-limits.messagesPerAdd), { conversation: name, metadata });
      await within(timeoutMs, adding.then(services.onWrite)).catch((error) => failed('capture', error));
    }

    const recalled = isAsked
      ? await within(timeoutMs, recall()).catch((error) => failed('context', error))
      : '';
    context.header(MEMORY_HEADER, recalled === undefined ? 'failed' : recalled ? 'recalled' : 'empty');
    const sent = withRecalled(body.text, messages, recalled ?? '');
    try {
      const response = await callUpstream(upstream, '/chat/completions', request, sent);
      return context.newResponse(await tapped(response, request.signal, keep), response);
    } catch (error) {
      // What the user said is kept even when the model fails.
      await keep('');
      throw error;
    }
  };
}

/** The reply's body, unchanged. Its words are kept before the caller has all of it, so the next request finds them. */
async function tapped(
  response: Response,
  signal: AbortSignal,
  keep: (reply: string) => Promise<void>,
): Promise<ReadableStream<Uint8Array> | ArrayBuffer | null> {
  if (response.body && response.headers.get('content-type')?.includes('text/event-stream'))
    return tapReply(response.body, replyReader(), keep);
  const bytes = await response.arrayBuffer().catch((cause) => {
    throw upstreamFailure(cause, signal);
  });
  await keep(response.ok ? replyOf(new TextDecoder().decode(bytes)) : '');
  return response.body && bytes;
}

/**
 * A chat with no name still repeats its turns: in a retry, and at each step of a tool loop. A turn's id comes from its
 * words and from the lengths of those before it, which tell one chat from another without holding their words.
 * The words are cleaned first, so that an id can't be used to test guesses at a secret.
 */
function latestWithIds<Spoken extends Turn>(turns: Spoken[]): (Spoken & { id: string })[] {
  const latest = latestExchange(turns);
  const lengths = turns.map(({ content }) => content.length);
  let before = stableId(lengths.slice(0, -latest.length).join());
  return latest.map((turn) => {
    const words = cleanText(turn.content);
    const id = stableId(before, turn.role, words);
    before = stableId(before, words.length);
    return { ...turn, id };
  });
}

/** For a program whose one client, with one base URL, does more than chat. Memory has no part in these. */
function plainRoute(services: Services, path: string): Handler<HttpEnv> {
  return async (context) => {
    authorize(context.var.grant, context.req.param('subject') ?? '', 'read');
    const upstream = upstreamOf(services);
    const body = context.req.method === 'POST' ? await readBody(services, context) : undefined;
    return callUpstream(upstream, path, context.req.raw, body?.text);
  };
}

/** The lane is held while the body arrives, and not while the model thinks. */
function readBody({ lanes, settings }: Services, context: HttpContext) {
  return lanes.quick.run(callerOf(context), () => readJsonText(context, settings.maxBodyMib));
}

function upstreamOf({ settings: { upstream, upstreamKey } }: Services): Upstream {
  if (upstream) return { url: upstream, key: upstreamKey };
  throw new SedimentError('not_found', 'This server has no upstream. Start it with --upstream URL.');
}

const MOST_CHARACTERS = 8_000_000;
const CACHED_MS = 10 * 60_000;

interface LoopStep {
  /** The same at each step of a loop. */
  key: string;
  /** Those whose words the context may hold. */
  subjects: string[];
  continuesLoop: boolean;
}

/**
 * The steps of a tool loop share one context, so that the prompt they build on doesn't change. An erasure ends that,
 * whichever process made it, or else the erased words would be sent to the model again.
 */
class ContextCache {
  readonly #store: StoreInternals;
  readonly #cached = new LRUCache<string, { text: string; generations: string[] }>({
    maxSize: MOST_CHARACTERS,
    sizeCalculation: ({ text }) => text.length + 100,
    ttl: CACHED_MS,
    ttlAutopurge: true,
  });

  constructor(store: StoreInternals) {
    this.#store = store;
  }

  async read({ key, subjects, continuesLoop }: LoopStep, build: () => Promise<string>): Promise<string> {
    const { gate, storage } = this.#store;
    const generations = await gate.run(() => storage.search.generations(storage.database, subjects));
    const kept = continuesLoop ? this.#cached.get(key) : undefined;
    // A subject that has had its first message since then adds a generation, and has lost nothing.
    if (kept?.generations.every((generation) => generations.includes(generation))) return kept.text;
    const text = await build();
    this.#cached.set(key, { text, generations });
    return text;
  }
}

interface Upstream {
  url: string;
  key?: string;
}

/** Any other header may hold our key, or tell a gateway where to send the request and whom to bill. */
const PASSED_HEADERS = [
  'accept',
  'user-agent',
  'idempotency-key',
  'traceparent',
  'openai-beta',
  'anthropic-beta',
];

/** These would speak for our origin. */
const DROPPED_HEADERS = /^(?:set-cookie|alt-svc|strict-transport-security|access-control-.*)$/;

/** Sends a request on with the operator's key, for as long as the caller waits. The reply's body is still unread. */
async function callUpstream(
  upstream: Upstream,
  path: string,
  request: Request,
  body?: string,
): Promise<Response> {
  const url = new URL(upstream.url);
  url.pathname = (url.pathname.replace(/\/+$/, '') || '/v1') + path;
  const headers = new Headers([...request.headers].filter(([name]) => PASSED_HEADERS.includes(name)));
  if (body !== undefined) headers.set('content-type', 'application/json');
  if (upstream.key) headers.set('authorization', `Bearer ${upstream.key}`);

  const { method, signal } = request;
  const init = {
    method,
    headers,
    body,
    signal,
    redirect: 'error',
    customFetch: fetchWithoutTimeout,
  } as const;
  const response = await proxy(url, init).catch((cause) => {
    throw upstreamFailure(cause, signal);
  });
  for (const name of [...response.headers.keys()]) {
    if (DROPPED_HEADERS.test(name)) response.headers.delete(name);
  }
  return response;
}

/** Names the kind of fault, and not the address, which is the operator's business. */
function upstreamFailure(cause: unknown, signal: AbortSignal): SedimentError {
  throwIfAborted(signal);
  const { code, message = 'no reason given' } = ((cause as Error).cause ??
    {}) as Partial<NodeJS.ErrnoException>;
  return new SedimentError('model_unavailable', `The upstream gave no reply (${code ?? message}).`, {
    cause,
  });
}
