import { setTimeout as sleep } from 'node:timers/promises';
import type { Dispatcher, Response } from 'undici';
import { messageOf, SedimentError, throwIfAborted } from '../../../memory/errors.js';
import type { HubFile, Release } from '../catalog.js';
import { REQUIRED_FILES, USAGE_FILES, WEIGHT_FILES } from './layout.js';

const DEFAULT_PATIENCE_SECONDS = 10;

const BUSY = [429, 500, 502, 503, 504];
const RETRIES = 3;
const FIRST_WAIT_MS = 500;

/** Past this, a caller is better served by working without the model. */
const LONGEST_WAIT_MS = 60_000;

const ADVICE: Record<number, string> = {
  401: '; check HF_TOKEN',
  403: '; check HF_TOKEN',
  429: '; it is limiting requests, and allows more with HF_TOKEN',
};

/** The cause of a request that was given up for want of a reply. */
export class HubSilence extends Error {}

export function endpoint(): string {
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
export async function hubRequest<Result>(
  url: string,
  request: HubRequest,
  use: UseResponse<Result>,
): Promise<Result> {
  const { signal } = request;
  for (let attempt = 0; ; attempt++) {
    const outcome = await requestOnce(url, request, async (response, heard) => {
      const waitMs = attempt < RETRIES ? waitBeforeRetry(response, attempt) : undefined;
      return waitMs === undefined ? { result: await use(response, heard) } : waitMs;
    });
    if (typeof outcome !== 'number') return outcome.result;
    await sleep(outcome, undefined, { signal }).catch(() => throwIfAborted(signal));
  }
}

/** The hub gives the seconds until its limit resets as `t` in `RateLimit`, and mirrors in `Retry-After`. */
function waitBeforeRetry({ status, headers }: Response, attempt: number): number | undefined {
  if (!BUSY.includes(status)) return undefined;
  const asked = headers.get('retry-after') ?? headers.get('ratelimit')?.match(/\bt=(\d+)/)?.[1];
  const waitMs = /^\d+$/.test(asked ?? '') ? Number(asked) * 1000 : FIRST_WAIT_MS * 2 ** attempt;
  return waitMs <= LONGEST_WAIT_MS ? waitMs : undefined;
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
  const seconds = Number(HF_HUB_DOWNLOAD_TIMEOUT) || DEFAULT_PATIENCE_SECONDS;
  const token = HF_TOKEN?.match(/\S+/)?.[0];
  const request = new AbortController();
  const cancel = (): void => request.abort();
  const silence = setTimeout(
    () => request.abort(new HubSilence(`no reply for ${seconds} s`)),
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
  const cause = /TIMEOUT|ETIMEDOUT/.test(inner.code ?? '') ? new HubSilence(reason, { cause: error }) : error;
  return new SedimentError('model_unavailable', `the download from ${endpoint()} failed: ${reason}`, {
    cause,
  });
}

export function refusal({ status }: Response): SedimentError {
  return new SedimentError(
    'model_unavailable',
    `${endpoint()} answered with status ${status}${ADVICE[status] ?? ''}`,
  );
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
    if (!response.ok) throw refusal(response);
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
    if (response.status >= 400) throw refusal(response);
    const tag = response.headers.get('x-linked-etag') ?? response.headers.get('etag');
    return { path, checksum: tag?.match(/"([0-9a-f]{64}|[0-9a-f]{40})"/)?.[1] };
  });
}
