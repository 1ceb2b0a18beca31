import { messageOf, SedimentError, throwIfAborted } from '../../../memory/errors.js';
import type { HubFile, Release } from '../catalog.js';
import { REQUIRED_FILES, USAGE_FILES, WEIGHT_FILES } from './layout.js';

const DEFAULT_PATIENCE_SECONDS = 10;

/** The cause of a request that was given up for want of a reply. */
export class HubSilence extends Error {}

export function endpoint(): string {
  return (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
}

export function fileUrl(name: string, revision: string, path: string): string {
  return `${endpoint()}/${name}/resolve/${revision}/${path}`;
}

/** Runs one request, and gives up when the hub is silent for too long. `use` calls `heard` as data arrives. */
export async function hubRequest<Result>(
  url: string,
  { signal, ...init }: Omit<RequestInit, 'signal'> & { signal?: AbortSignal },
  use: (response: Response, heard: () => void) => Promise<Result>,
): Promise<Result> {
  throwIfAborted(signal);
  const seconds = Number(process.env.HF_HUB_DOWNLOAD_TIMEOUT) || DEFAULT_PATIENCE_SECONDS;
  const request = new AbortController();
  const cancel = (): void => request.abort();
  const silence = setTimeout(
    () => request.abort(new HubSilence(`no reply for ${seconds} s`)),
    seconds * 1000,
  );
  signal?.addEventListener('abort', cancel);
  try {
    const response = await fetch(url, { ...init, signal: request.signal });
    return await use(response, () => silence.refresh());
  } catch (error) {
    throwIfAborted(signal);
    if (error instanceof SedimentError) throw error;
    throw unreachable(error);
  } finally {
    clearTimeout(silence);
    signal?.removeEventListener('abort', cancel);
    cancel();
  }
}

function unreachable(error: unknown): SedimentError {
  const inner = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
  const reason = inner.message || inner.code || messageOf(error);
  const cause = /TIMEOUT|ETIMEDOUT/.test(inner.code ?? '') ? new HubSilence(reason, { cause: error }) : error;
  return new SedimentError('model_unavailable', `the download from ${endpoint()} failed: ${reason}`, {
    cause,
  });
}

export function refusal({ status }: Response): SedimentError {
  return new SedimentError('model_unavailable', `${endpoint()} answered with status ${status}`);
}

/** Asks the hub for the newest revision of a model that we have not pinned. */
export async function findRelease(name: string, signal?: AbortSignal): Promise<Release> {
  const listing = await hubRequest(`${endpoint()}/api/models/${name}`, { signal }, async (response) => {
    // The hub answers 401 for a name that doesn't exist, so as not to reveal private ones.
    if ([401, 403, 404].includes(response.status)) {
      throw new SedimentError(
        'invalid_input',
        `${endpoint()} has no public model named "${name}" (status ${response.status}), and no folder has that path. Check the spelling.`,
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
