import { z } from 'zod';
import { type ErrorCode, messageOf, SedimentError, throwIfAborted } from '../../memory/errors.js';
import { parseInput } from '../../memory/parse-input.js';
import type { LongRunning } from '../../memory/reports/progress.js';
import { functionSchema } from '../../store/schemas.js';
import { LINES_TYPE, type ReplyLine } from '../protocol.js';

export interface ConnectOptions {
  /** Where the server is, such as `http://127.0.0.1:7733`. */
  url: string | URL;
  /** From `sediment keys create`. A server on loopback needs none. */
  key?: string;
  /** How long a call may take; 2 minutes by default. Calls that take a `signal` have no limit. */
  timeoutMs?: number;
  /** How many times to retry when the server is busy or rate-limits the call; 2 by default. */
  retries?: number;
  fetch?: typeof fetch;
}

const connectOptionsSchema = z.strictObject({
  url: z.preprocess(String, z.url({ protocol: /^https?$/, error: 'must begin with http:// or https://' })),
  key: z
    .string()
    .trim()
    .regex(/^[!-~]*$/, 'is not a key')
    .optional(),
  timeoutMs: z
    .int()
    .min(1)
    .max(2 ** 31 - 1)
    .default(120_000),
  retries: z.int().min(0).default(2),
  fetch: functionSchema<typeof fetch>().optional(),
});

/** A later server may have codes that this client doesn't know. */
const anyFailureSchema = z.object({ error: z.object({ code: z.string(), message: z.string() }) });

/** A server that asks for a longer wait than this gets no retry. */
const MAX_RETRY_AFTER_SECONDS = 5;

export interface Call extends LongRunning {
  verb: string;
  path: string;
  query: URLSearchParams;
  body?: string | Blob | ReadableStream<Uint8Array>;
  long?: boolean;
}

/** Sends calls, and turns every way that one can fail into a SedimentError. */
export class Transport {
  readonly #options: z.output<typeof connectOptionsSchema>;

  constructor(options: ConnectOptions) {
    this.#options = parseInput(connectOptionsSchema, options, 'options');
  }

  async send<Result>(call: Call, read: (response: Response, call: Call) => Promise<Result>): Promise<Result> {
    const { url, timeoutMs } = this.#options;
    const signal = call.signal ?? (call.long ? undefined : AbortSignal.timeout(timeoutMs));
    try {
      const response = await this.#fetchWithRetries(call, signal);
      if (!response.ok) throw await toError(response);
      return await read(response, call);
    } catch (cause) {
      throwIfAborted(call.signal);
      if (cause instanceof SedimentError) throw cause;
      const reason = signal?.aborted
        ? `none came in ${timeoutMs} ms`
        : messageOf(Object(cause).cause ?? cause);
      throw new SedimentError(
        'unavailable',
        `No answer from Sediment at ${new URL(url).origin}: ${reason}.`,
        { cause },
      );
    }
  }

  /** The server sends `Retry-After` only when it has done nothing, so even a write is safe to repeat. */
  async #fetchWithRetries(call: Call, signal: AbortSignal | undefined): Promise<Response> {
    for (let retries = call.body instanceof ReadableStream ? 0 : this.#options.retries; ; retries--) {
      const response = await this.#fetch(call, signal);
      const seconds = Number.parseInt(response.headers.get('retry-after') ?? '', 10);
      if (response.ok || retries === 0 || !(seconds <= MAX_RETRY_AFTER_SECONDS)) return response;
      await response.body?.cancel();
      await new Promise((resolve) => setTimeout(resolve, seconds * 1_000 * (1 + Math.random() / 2)));
    }
  }

  #fetch({ verb, path, query, body, long }: Call, signal: AbortSignal | undefined): Promise<Response> {
    const { url, key, fetch: request = fetch } = this.#options;
    const headers = new Headers({ Accept: long ? LINES_TYPE : 'application/json' });
    if (key) headers.set('Authorization', `Bearer ${key}`);
    if (body)
      headers.set('Content-Type', typeof body === 'string' ? 'application/json' : 'application/octet-stream');
    const address = `${url.replace(/\/+$/, '')}${path}${String(query) && `?${query}`}`;
    return request(address, { method: verb, headers, body, signal, duplex: 'half' } as RequestInit);
  }
}

async function toError(response: Response): Promise<SedimentError> {
  const { error } = anyFailureSchema.safeParse(await response.json().catch(() => undefined)).data ?? {};
  if (error) return new SedimentError(error.code as ErrorCode, error.message);
  return new SedimentError(
    'unavailable',
    `Something other than Sediment answered, with status ${response.status}.`,
  );
}

/** Reads a reply that is either the result, or lines of progress that end with it. */
export async function readResult(response: Response, { onProgress }: LongRunning): Promise<unknown> {
  if (!response.body || !response.headers.get('content-type')?.startsWith(LINES_TYPE)) return response.json();

  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = '';
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const texts = (unfinished + read.value).split('\n');
    unfinished = texts.pop() ?? '';
    for (const text of texts.filter(Boolean)) {
      const line: ReplyLine = JSON.parse(text);
      if ('result' in line) return line.result;
      if ('error' in line) throw new SedimentError(line.error.code, line.error.message);
      onProgress?.(line.progress);
    }
  }
  throw new SedimentError('unavailable', 'The reply ended before its result. Call again to carry on.');
}
