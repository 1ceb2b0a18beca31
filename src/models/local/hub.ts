import { createHash } from 'node:crypto';
import {
  constants,
  createReadStream,
  existsSync,
  mkdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { mkdir, open, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Dispatcher, Response } from 'undici';
import { hasCode, messageOf, SedimentError, throwIfAborted } from '../../memory/errors.js';
import { withRetries } from '../retry.js';
import {
  type HubFile,
  modelCache,
  REQUIRED_FILES,
  type Release,
  USAGE_FILES,
  WEIGHT_FILES,
} from './catalog.js';

// A client for the Hugging Face hub. The download in `@huggingface/hub` neither resumes nor verifies a checksum.

const DEFAULT_TIMEOUT_SECONDS = 10;

const BUSY = [429, 500, 502, 503, 504];
const RETRIES = 3;

/** Past this, a caller is better served by working without the model. */
const LONGEST_WAIT_MS = 60_000;

const ADVICE: Record<number, string> = {
  401: '; check HF_TOKEN',
  403: '; check HF_TOKEN',
  429: '; it is limiting requests, and allows more with HF_TOKEN',
};

/** The cause of a request that was given up for want of a reply. */
class HubTimeout extends Error {}

function endpoint(): string {
  return (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
}

export function fileUrl(name: string, revision: string, path: string): string {
  return `${endpoint()}/${name}/resolve/${revision}/${path}`;
}

interface HubRequest {
  method?: 'HEAD';
  redirect?: 'manual';
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

/** Reads a reply, and calls `heard` as data arrives. */
type UseResponse<Result> = (response: Response, heard: () => void) => Promise<Result>;

/** Runs a request, and again while the hub says that it is busy. */
function hubRequest<Result>(url: string, request: HubRequest, use: UseResponse<Result>): Promise<Result> {
  return withRetries(() => requestOnce(url, request, use), {
    retries: RETRIES,
    signal: request.signal,
    waitAfter: (error) => (error instanceof Refusal ? error.waitMs : undefined),
  });
}

/** A response with an error status. */
class Refusal extends SedimentError {
  /** How long to wait before another try, if one is worthwhile. */
  readonly waitMs: number | undefined;

  constructor({ status, headers }: Response) {
    super('model_unavailable', `${endpoint()} answered with status ${status}${ADVICE[status] ?? ''}`);
    // The hub gives the seconds until its limit resets as `t` in `RateLimit`, and mirrors in `Retry-After`.
    const asked = headers.get('retry-after') ?? headers.get('ratelimit')?.match(/\bt=(\d+)/)?.[1];
    const waitMs = (Number(asked) || 0) * 1000;
    if (BUSY.includes(status) && waitMs <= LONGEST_WAIT_MS) this.waitMs = waitMs;
  }
}

/** Gives up when the hub is silent for too long. */
async function requestOnce<Result>(
  url: string,
  { signal, headers, ...init }: HubRequest,
  use: UseResponse<Result>,
): Promise<Result> {
  // Node's own fetch ignores HTTPS_PROXY.
  const { EnvHttpProxyAgent, fetch } = await import('undici');
  throwIfAborted(signal);
  const { HF_HUB_DOWNLOAD_TIMEOUT, HF_TOKEN } = process.env;
  const seconds = Number(HF_HUB_DOWNLOAD_TIMEOUT) || DEFAULT_TIMEOUT_SECONDS;
  const token = HF_TOKEN?.match(/\S+/)?.[0];
  const request = new AbortController();
  const cancel = (): void => request.abort();
  const silence = setTimeout(
    () => request.abort(new HubTimeout(`no reply for ${seconds} s`)),
    seconds * 1000,
  );
  signal?.addEventListener('abort', cancel);
  let dispatcher: Dispatcher | undefined;
  try {
    dispatcher = new EnvHttpProxyAgent();
    const response = await fetch(url, {
      ...init,
      // A redirect to another origin, where the files are, drops the token.
      headers: { ...headers, ...(token && { authorization: `Bearer ${token}` }) },
      dispatcher,
      signal: request.signal,
    });
    return await use(response, () => silence.refresh());
  } catch (error) {
    throwIfAborted(signal);
    if (error instanceof SedimentError) throw error;
    throw unreachable(error);
  } finally {
    clearTimeout(silence);
    signal?.removeEventListener('abort', cancel);
    cancel();
    await dispatcher?.destroy();
  }
}

function unreachable(error: unknown): SedimentError {
  let inner = error as NodeJS.ErrnoException;
  while (inner.cause instanceof Error) inner = inner.cause;
  const reason = inner.message || inner.code || messageOf(error);
  const cause = /TIMEOUT|ETIMEDOUT/.test(inner.code ?? '') ? new HubTimeout(reason, { cause: error }) : error;
  return new SedimentError('model_unavailable', `the download from ${endpoint()} failed: ${reason}`, {
    cause,
  });
}

/** Asks the hub for the newest revision of a model that we have not pinned. */
export async function findRelease(name: string, signal?: AbortSignal): Promise<Release> {
  const listing = await hubRequest(`${endpoint()}/api/models/${name}`, { signal }, async (response) => {
    // The hub answers 401 for a name that doesn't exist, so as not to reveal private ones.
    if ([401, 403, 404].includes(response.status)) {
      throw new SedimentError(
        'invalid_input',
        `${endpoint()} has no public model named "${name}" (status ${response.status}), and no folder has that path. Check the spelling, or for a private model HF_TOKEN.`,
      );
    }
    if (!response.ok) throw new Refusal(response);
    const { sha, siblings } = (await response.json()) as { sha: string; siblings: { rfilename: string }[] };
    if (!/^[0-9a-f]{40}$/.test(sha)) throw new Error('its reply names no revision');
    return { revision: sha, paths: new Set(siblings.map((file) => file.rfilename)) };
  });

  const { revision, paths } = listing;
  const weights = chooseWeights(name, (path) => paths.has(path));
  const wanted = [
    ...REQUIRED_FILES,
    ...Object.values(USAGE_FILES).filter((path) => paths.has(path)),
    weights,
  ];
  const files = await Promise.all(wanted.map((path) => describeFile(name, revision, path, signal)));
  return { revision, files };
}

/** Names the file of weights to use, and refuses a model that lacks a file we need. */
export function chooseWeights(name: string, has: (path: string) => boolean): string {
  const weights = WEIGHT_FILES.find(has);
  const missing = REQUIRED_FILES.filter((path) => !has(path));
  if (!weights) missing.push('model.safetensors or onnx/model.onnx');
  if (weights && missing.length === 0) return weights;
  throw new SedimentError('invalid_input', `The model "${name}" has no ${missing.join(', no ')}.`);
}

function describeFile(name: string, revision: string, path: string, signal?: AbortSignal): Promise<HubFile> {
  const url = fileUrl(name, revision, path);
  return hubRequest(url, { method: 'HEAD', redirect: 'manual', signal }, async (response) => {
    if (response.status >= 400) throw new Refusal(response);
    const tag = response.headers.get('x-linked-etag') ?? response.headers.get('etag');
    return { path, checksum: tag?.match(/"([0-9a-f]{64}|[0-9a-f]{40})"/)?.[1] };
  });
}

export interface Download extends Omit<HubFile, 'path'> {
  url: string;
  destination: string;
  signal?: AbortSignal;
  onBytes?: (done: number, total: number | null) => void;
}

const MAX_ATTEMPTS = 5;
const REPORT_EVERY_BYTES = 512 * 1024;

/** Fetches a file, going on from where an earlier try stopped. It gets its name only once it is verified. */
export async function downloadFile(download: Download): Promise<void> {
  const { destination, checksum, unused, url } = download;
  const partial = `${destination}.partial`;
  await mkdir(dirname(destination), { recursive: true });

  for (let attempt = 1; ; attempt++) {
    const offset = sizeOf(partial);
    try {
      const rest = await receive(download, partial, offset);
      if (rest !== undefined) await receive(download, partial, rest);
      if (!checksum || (await checksumOf(partial, checksum, unused)) === checksum)
        return await rename(partial, destination);
    } catch (error) {
      if (existsSync(destination)) return;
      // A connection that dropped midway is worth another try. One that gave nothing means that we are offline.
      if (hasCode(error, 'model_unavailable') && sizeOf(partial) > offset && attempt < MAX_ATTEMPTS) continue;
      throw error;
    }
    await rm(partial, { force: true });
    // After a resumed download, the fault may lie in the older bytes.
    if (offset === 0 || attempt >= MAX_ATTEMPTS) {
      throw new SedimentError('model_unavailable', `${url} does not match its checksum`);
    }
  }
}

/** Appends to a partial file. If it stops at the unused bytes, it leaves zeros for them and gives the offset of the rest. */
function receive(download: Download, partial: string, offset: number): Promise<number | undefined> {
  const { url, signal, onBytes, unused } = download;
  const gap = unused && offset < unused.start ? unused : undefined;
  const range = `bytes=${offset}-${gap ? gap.start - 1 : ''}`;
  const headers = { 'accept-encoding': 'identity', ...((offset > 0 || gap) && { range }) };
  return hubRequest(url, { headers, signal }, async (response, heard) => {
    if (response.status === 416 && offset > 0) return undefined;
    if (!response.ok || !response.body) throw new Refusal(response);

    let position = response.status === 206 ? offset : 0;
    let reported = position;
    const length = response.headers.get('content-length');
    const whole = response.headers.get('content-range')?.match(/\/(\d+)$/)?.[1];
    const total = whole ? Number(whole) : length ? position + Number(length) : null;
    // Writing by position keeps the file right even if two processes fetch it at once.
    const file = await open(partial, constants.O_CREAT | constants.O_WRONLY);
    try {
      onBytes?.(position, total);
      for await (const chunk of response.body as AsyncIterable<Uint8Array>) {
        heard();
        await file.write(chunk, 0, chunk.length, position);
        position += chunk.length;
        if (position - reported < REPORT_EVERY_BYTES) continue;
        reported = position;
        onBytes?.(position, total);
      }
      const rest = position === gap?.start ? gap.end : undefined;
      await file.truncate(rest ?? position);
      await file.sync();
      if (rest === undefined) onBytes?.(position, position);
      return rest;
    } finally {
      await file.close();
    }
  });
}

function sizeOf(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.size ?? 0;
}

async function checksumOf(path: string, expected: string, unused: HubFile['unused']): Promise<string> {
  const isGitBlob = expected.length === 40;
  const hash = isGitBlob ? createHash('sha1').update(`blob ${sizeOf(path)}\0`) : createHash('sha256');
  for (const part of unused ? [{ end: unused.start - 1 }, { start: unused.end }] : [{}])
    for await (const chunk of createReadStream(path, { ...part, highWaterMark: 1 << 20 })) hash.update(chunk);
  return hash.digest('hex');
}

/** Long enough to cover a burst of commands, and short enough that a network's return is soon noticed. */
const REMEMBERED_MS = 5 * 60_000;

function marker(): string {
  return join(modelCache(), `.outage-${encodeURIComponent(endpoint())}`);
}

export function forgetOutage(): void {
  rmSync(marker(), { force: true });
}

/** Behind a firewall that drops packets, every command would wait out the timeout. So one waits, and tells the rest. */
export async function unlessHubIsDown<Result>(request: () => Promise<Result>): Promise<Result> {
  const noted = statSync(marker(), { throwIfNoEntry: false });
  if (noted && Math.abs(Date.now() - noted.mtimeMs) < REMEMBERED_MS) {
    throw new SedimentError('model_unavailable', readFileSync(marker(), 'utf8'));
  }
  try {
    return await request();
  } catch (error) {
    if (hasCode(error, 'model_unavailable') && error.cause instanceof HubTimeout) {
      mkdirSync(modelCache(), { recursive: true });
      writeFileSync(marker(), error.message);
    }
    throw error;
  }
}
