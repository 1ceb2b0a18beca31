import { existsSync, mkdirSync } from 'node:fs';
import { rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { SedimentError, throwIfAborted } from '../../memory/errors.js';
import type { LongRunning } from '../../memory/reports/progress.js';
import { tryLock } from '../../storage/sqlite/file-lock.js';
import { CHECKPOINT, type ModelRole, TAGGER_BASE, WEIGHT_FILES } from './catalog.js';
import { architectureOf, type ModelConfig } from './convert/architectures.js';
import { downloadFile, fileUrl, findRelease, unlessHubIsDown } from './hub.js';
import { readModelJson } from './inference/model.js';
import {
  filesOfRelease,
  findModel,
  inRole,
  isReady,
  type ModelFiles,
  missingFiles,
  releaseRecord,
} from './model-source.js';
import { WorkerPool } from './worker-pool.js';

export interface FetchOptions extends LongRunning {
  /** False uses only what is cached already. */
  download?: boolean;
}

/** Makes a model ready to run: downloads what is missing, and converts a checkpoint. */
export async function fetchModel(
  name: string,
  options: FetchOptions = {},
  role?: ModelRole,
): Promise<ModelFiles> {
  const files = inRole(findModel(name) ?? (await pinNewest(name, options)), role);
  if (isReady(files)) return files;
  if (missingFiles(files).length > 0) requireDownloads(options);

  await withFolderLock(dirname(files.graph), options.signal, async () => {
    if (missingFiles(files).length > 0) await unlessHubIsDown(() => downloadMissing(files, options));
    if (files.checkpoint && !existsSync(files.graph)) await convert(files, files.checkpoint);
  });
  return files;
}

function requireDownloads({ download }: FetchOptions): void {
  if (download === false) throw new SedimentError('model_unavailable', 'it has not been downloaded');
  if (/^(1|on|yes|true)$/i.test(process.env.HF_HUB_OFFLINE ?? '')) {
    throw new SedimentError('model_unavailable', 'it has not been downloaded, and HF_HUB_OFFLINE is set');
  }
}

async function pinNewest(name: string, options: FetchOptions): Promise<ModelFiles> {
  requireDownloads(options);
  const release = await unlessHubIsDown(() => findRelease(name, options.signal));
  const record = releaseRecord(name);
  return withFolderLock(dirname(record), options.signal, async () => {
    const pinnedMeanwhile = findModel(name);
    if (pinnedMeanwhile) return pinnedMeanwhile;
    await writeFile(`${record}.partial`, JSON.stringify(release, null, 2));
    await rename(`${record}.partial`, record);
    return filesOfRelease(name, release);
  });
}

async function downloadMissing(files: ModelFiles, { signal, onProgress }: FetchOptions): Promise<void> {
  const { name, release, folder } = files;
  if (!release) return;
  for (const { path, checksum, unused } of missingFiles(files)) {
    // A checkpoint that we can't convert is refused before its download.
    if (path === CHECKPOINT && !files.adapter)
      architectureOf(name, readModelJson<ModelConfig>(folder, 'config.json'));
    // The other files are too small to be worth a progress bar.
    const report = WEIGHT_FILES.includes(path) ? onProgress : undefined;
    await downloadFile({
      url: fileUrl(name, release.revision, path),
      destination: join(folder, path),
      checksum,
      unused,
      signal,
      onBytes: (done, total) => report?.({ step: 'download', done, total, label: name }),
    });
  }
}

/** Converts in a thread of its own, which gives its memory back when it ends. */
async function convert(files: ModelFiles, checkpoint: string): Promise<void> {
  const pool = new WorkerPool(1);
  try {
    await pool.run({ task: 'convert', files, checkpoint }, 'urgent');
  } finally {
    pool.release();
  }
  // The taggers' base is needed again for its other role, and for a later version's adapters.
  if (files.release && files.name !== TAGGER_BASE.name) await rm(checkpoint, { force: true });
}

const POLL_MS = 100;

/** Lets one caller at a time fill a folder, whichever process it is in. */
async function withFolderLock<Result>(
  folder: string,
  signal: AbortSignal | undefined,
  work: () => Promise<Result>,
): Promise<Result> {
  mkdirSync(folder, { recursive: true });
  for (;;) {
    const unlock = tryLock(join(folder, '.fetch.lock'));
    if (unlock) return work().finally(unlock);
    throwIfAborted(signal);
    await sleep(POLL_MS);
  }
}
