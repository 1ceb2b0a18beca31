import type { Handler } from 'hono';
import { proxy } from 'hono/proxy';
import { z } from 'zod';
import { ChatMemory } from '../integrations/chat-memory.js';
import { DEFAULT_TIMEOUT_MS, tapReply, within } from '../integrations/chat-turns.js';
import { SedimentError, throwIfAborted } from '../memory/errors.js';
import { fetchWithoutTimeout } from '../models/remote/fetch-without-timeout.js';
import { contextOptionsSchema } from '../recall/recall-schemas.js';
import { addOptionsSchema } from '../store/methods/writing.js';
import { internalsOf } from '../store/open-store.js';
import { subjectOptionsSchema } from '../store/schemas.js';
import { messagesOf, replyOf, replyReader, spokenTurns, withRecalled } from './chat-completions.js';
import { describeForLog } from './failure.js';
import { authorize, openSubject } from './guards.js';
import { MEMORY_HEADER, queryParser, SUBJECTS_PATH } from './protocol.js';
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
const parseQuery = queryParser(chatQuerySchema);

/** OpenAI's API with a subject's memory. Its other routes would reach the operator's account, and aren't offered. */
export function proxyRoutes(services: Services): Route[] {
  return [
    ['POST', `${BASE}/chat/completions`, chatRoute(services)],
    ['POST', `${BASE}/embeddings`, passThroughRoute(services, '/embeddings')],
    ['GET', `${BASE}/models`, passThroughRoute(services, '/models')],
  ];
}

function chatRoute(services: Services): Handler<HttpEnv> {
  const { store, lanes, log } = services;
  const chats = new ChatMemory(internalsOf(store));

  return async (context) => {
    const request = context.req.raw;
    const subject = context.req.param('subject') ?? '';
    const options = parseQuery(request.url);
    const { conversation, metadata, tokens, where, capture, timeoutMs, ...subjectOptions } = options;
    authorize(context.var.grant, subject, capture ? 'write' : 'read');
    const memory = openSubject(store, context.var.grant, subject, subjectOptions);
    const upstream = upstreamOf(services);

    const body = await readBody(services, context);
    const messages = messagesOf(body.value);
    const turns = spokenTurns(messages);
    const chat = { subject, memory, options, turns, continuesLoop: messages.at(-1)?.role === 'tool' };
    const isAsked = turns.some(({ role }) => role === 'user');
    const failed = (step: string, error: unknown): undefined =>
      void log({ event: 'failure', id: context.var.requestId, step, ...describeForLog(error) });

    async function keep(reply: string): Promise<void> {
      if (!capture || !isAsked) return;
      const adding = chats.capture(chat, reply).then(services.onWrite);
      await within(timeoutMs, adding).catch((error) => failed('capture', error));
    }

    const recall = () => lanes.quick.run(callerOf(context), () => chats.recall(chat));
    const recalled = isAsked
      ? await within(timeoutMs, recall()).catch((error) => failed('context', error))
      : '';
    context.header(MEMORY_HEADER, recalled === undefined ? 'failed' : recalled ? 'recalled' : 'empty');
    const sent = withRecalled(body.text, messages, recalled ?? '');
    try {
      const response = await callUpstream(upstream, '/chat/completions', request, sent);
      return context.newResponse(await tapResponse(response, request.signal, keep), response);
    } catch (error) {
      // What the user said is kept even when the model fails.
      await keep('');
      throw error;
    }
  };
}

/** Passes the reply's body through. Its text is stored before the body ends, so the next request can recall it. */
async function tapResponse(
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

/** Forwards a request without memory, for programs that use one base URL for more than chat. */
function passThroughRoute(services: Services, path: string): Handler<HttpEnv> {
  return async (context) => {
    authorize(context.var.grant, context.req.param('subject') ?? '', 'read');
    const upstream = upstreamOf(services);
    const body = context.req.method === 'POST' ? await readBody(services, context) : undefined;
    return callUpstream(upstream, path, context.req.raw, body?.text);
  };
}

/** A request holds a slot while its body arrives, but not while it waits for the upstream. */
function readBody({ lanes, settings }: Services, context: HttpContext) {
  return lanes.quick.run(callerOf(context), () => readJsonText(context, settings.maxBodyMib));
}

function upstreamOf({ settings: { upstream, upstreamKey } }: Services): Upstream {
  if (upstream) return { url: upstream, key: upstreamKey };
  throw new SedimentError('not_found', 'This server has no upstream. Start it with --upstream URL.');
}

interface Upstream {
  url: string;
  key?: string;
}

/** The request headers that are forwarded. Others may hold Sediment's key, or control a gateway's routing and billing. */
const PASSED_HEADERS = [
  'accept',
  'user-agent',
  'idempotency-key',
  'traceparent',
  'openai-beta',
  'anthropic-beta',
];

/** Response headers that a browser would apply to Sediment's own origin. */
const DROPPED_HEADERS = /^(?:set-cookie|alt-svc|strict-transport-security|access-control-.*)$/;

/** Forwards a request with the operator's key. It has no timeout, and leaves the response's body unread. */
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

/** Reports the kind of failure, without revealing the upstream's address. */
function upstreamFailure(cause: unknown, signal: AbortSignal): SedimentError {
  throwIfAborted(signal);
  const { code, message = 'no reason given' } = ((cause as Error).cause ??
    {}) as Partial<NodeJS.ErrnoException>;
  return new SedimentError('model_unavailable', `The upstream gave no reply (${code ?? message}).`, {
    cause,
  });
}
