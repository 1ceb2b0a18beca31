import { createHash } from 'node:crypto';
import { constants, createReadStream, existsSync, statSync } from 'node:fs';
import { mkdir, open, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { hasCode, SedimentError } from '../../../memory/errors.js';
import { hubRequest, refusal } from './hub.js';

export interface Download {
  url: string;
  destination: string;
  checksum?: string;
  signal?: AbortSignal;
  onBytes?: (done: number, total: number | null) => void;
}

const MAX_ATTEMPTS = 5;
const REPORT_EVERY_BYTES = 512 * 1024;

/** Fetches a file, going on from where an earlier try stopped. It gets its name only once it is verified. */
export async function downloadFile(download: Download): Promise<void> {
  const { destination, checksum, url } = download;
  const partial = `${destination}.partial`;
  await mkdir(dirname(destination), { recursive: true });

  for (let attempt = 1; ; attempt++) {
    const offset = sizeOf(partial);
    try {
      await receive(download, partial, offset);
      if (!checksum || (await checksumOf(partial, checksum)) === checksum)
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

function receive({ url, signal, onBytes }: Download, partial: string, offset: number): Promise<void> {
  const headers = { 'accept-encoding': 'identity', ...(offset > 0 && { range: `bytes=${offset}-` }) };
  return hubRequest(url, { headers, signal }, async (response, heard) => {
    if (response.status === 416 && offset > 0) return;
    if (!response.ok || !response.body) throw refusal(response);

    let position = response.status === 206 ? offset : 0;
    let reported = position;
    const length = response.headers.get('content-length');
    const total = length ? position + Number(length) : null;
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
      await file.truncate(position);
      await file.sync();
      onBytes?.(position, position);
    } finally {
      await file.close();
    }
  });
}

function sizeOf(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.size ?? 0;
}

async function checksumOf(path: string, expected: string): Promise<string> {
  const isGitBlob = expected.length === 40;
  const hash = isGitBlob ? createHash('sha1').update(`blob ${sizeOf(path)}\0`) : createHash('sha256');
  for await (const chunk of createReadStream(path, { highWaterMark: 1 << 20 })) hash.update(chunk);
  return hash.digest('hex');
}
