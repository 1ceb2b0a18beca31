import { SedimentError } from '../../memory/errors.js';
import type { LongRunning } from '../../memory/reports/progress.js';
import { LINES_TYPE, type Line } from '../api/wire.js';

/** Reads a reply that is either the result, or lines of progress that end with it. */
export async function readResult(response: Response, { onProgress }: LongRunning): Promise<unknown> {
  if (!response.body || !response.headers.get('content-type')?.startsWith(LINES_TYPE)) return response.json();

  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = '';
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const texts = (unfinished + read.value).split('\n');
    unfinished = texts.pop() ?? '';
    for (const text of texts.filter(Boolean)) {
      const line: Line = JSON.parse(text);
      if ('result' in line) return line.result;
      if ('error' in line) throw new SedimentError(line.error.code, line.error.message);
      onProgress?.(line.progress);
    }
  }
  throw new SedimentError('unavailable', 'The reply ended before its result. Call again to carry on.');
}
