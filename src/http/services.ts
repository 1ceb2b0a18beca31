import type { HttpBindings } from '@hono/node-server';
import type { Context, Handler } from 'hono';
import { z } from 'zod';
import type { Grant } from '../ledger/access.js';
import { internalsOf, type Store } from '../store/open-store.js';
import { type Caller, Lane } from './lane.js';
import { Metrics } from './metrics.js';

export const MIB = 2 ** 20;

const count = z.int().min(1);

const originSchema = z
  .string()
  .refine(
    (text) => URL.canParse(text) && new URL(text).origin === text,
    'must be an origin such as https://app.example.com',
  );

const upstreamSchema = z
  .string()
  .refine(
    (text) => URL.canParse(text) && /^https?:\/\/[^/@]+(?:\/|$)/i.test(text),
    'must be an http or https address with no password in it, such as https://api.openai.com/v1',
  );

export const serverOptionsSchema = z.object({
  host: z.string().min(1).default('127.0.0.1'),
  /** 0 takes any free port. */
  port: z.int().min(0).max(65_535).default(7733),
  /** Whose memory `/mcp` serves. */
  subject: z.string().min(1).default('default'),
  /** Always true if the host is not loopback. */
  requireKey: z.boolean().default(false),
  /** Other origins whose pages may call the API. */
  allowOrigin: z.array(originSchema).default([]),
  /** Requests a minute for each key. 0 sets no limit. */
  rateLimit: z.int().min(0).default(12_000),
  maxBodyMib: z.number().positive().max(500).default(16),
  maxImportMib: z.number().positive().default(2_048),
  /** Requests that run at once. */
  concurrency: count.default(32),
  /** Requests that may wait for their turn. */
  queue: z.int().min(0).default(512),
  /** False leaves consolidation to workers. */
  consolidate: z.boolean().default(true),
  /** The base URL of a Chat Completions API to offer with memory. */
  upstream: upstreamSchema.optional(),
  upstreamKey: z
    .string()
    .regex(/^[!-~]+$/, 'must hold no space, and nothing outside ASCII')
    .optional(),
  /** How long a stop waits for requests that are under way. */
  graceMs: z.int().min(0).default(10_000),
});

export type ServerOptions = z.input<typeof serverOptionsSchema>;
export type ServerSettings = z.output<typeof serverOptionsSchema>;

/** Receives the server's log events. No event contains users' text, a subject's name or a key. */
export type Log = (event: { event: string } & Record<string, unknown>) => void;

/** How long a request may wait for its turn. */
const MAX_WAIT_MS = 10_000;

/** What the routes share. */
export interface Services {
  store: Store;
  settings: ServerSettings;
  /** Imports and the like have their own lane, so that they can't crowd out recall. */
  lanes: { quick: Lane; long: Lane };
  metrics: Metrics;
  log: Log;
  /** Called after each write, since it may have left work to do. */
  onWrite(): void;
}

export function createServices(store: Store, settings: ServerSettings, log: Log): Services {
  const { concurrency, queue } = settings;
  const lanes = {
    quick: new Lane({ concurrency, queue, maxWaitMs: MAX_WAIT_MS }),
    long: new Lane({ concurrency: Math.ceil(concurrency / 2), queue, maxWaitMs: MAX_WAIT_MS }),
  };
  return { store, settings, lanes, metrics: new Metrics(internalsOf(store), lanes), log, onWrite: () => {} };
}

export interface HttpEnv {
  /** Absent when the app is called without a socket. */
  Bindings: Partial<HttpBindings>;
  Variables: {
    /** What the caller may do. Set for everything under `/v1`. */
    grant: Grant;
    keyId?: string;
  };
}

export type HttpContext = Context<HttpEnv>;

export type Route = [verb: string, path: string, handler: Handler<HttpEnv>];

/** The key and the subject that a request is counted against in a lane. */
export function callerOf(context: HttpContext, subject = context.req.param('subject')): Caller {
  return { key: context.var.keyId, subject, signal: context.req.raw.signal };
}
