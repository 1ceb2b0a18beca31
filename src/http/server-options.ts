import { z } from 'zod';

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
  /** Always so beyond loopback. */
  requireKey: z.boolean().default(false),
  /** Pages elsewhere that may call the API from a browser. */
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

/** Takes one event at a time. None holds users' text, a subject's name or a key. */
export type Log = (event: { event: string } & Record<string, unknown>) => void;
