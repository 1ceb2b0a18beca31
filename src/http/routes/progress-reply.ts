import type { Progress } from '../../memory/reports/progress.js';
import { LINES_TYPE, type Line } from '../api/wire.js';
import { toFailure } from '../failure.js';

/** Proxies and clients give up on a connection that stays silent. */
const HEARTBEAT_MS = 15_000;
const PROGRESS_EVERY_MS = 100;

/**
 * Answers with lines of progress and then the result. The reply begins with its first line, so a failure before that
 * has its proper status; a later one is the last line, and goes to `onLateError`.
 */
export function progressReply(
  work: (onProgress: (progress: Progress) => void) => Promise<unknown>,
  onLateError: (error: unknown) => void,
): Promise<Response> {
  return new Promise((resolve, reject) => {
    let lines: ReadableStreamDefaultController<Uint8Array> | undefined;
    let begun = false;
    let progressAt = Number.NEGATIVE_INFINITY;
    const body = new ReadableStream<Uint8Array>({
      start: (controller) => {
        lines = controller;
      },
      cancel: () => {
        lines = undefined;
      },
    });

    function send(line?: Line): void {
      if (!begun)
        resolve(new Response(body, { headers: { 'Content-Type': LINES_TYPE, 'X-Accel-Buffering': 'no' } }));
      begun = true;
      lines?.enqueue(Buffer.from(`${line ? JSON.stringify(line) : ''}\n`));
    }

    function onProgress(progress: Progress): void {
      if (performance.now() - progressAt < PROGRESS_EVERY_MS) return;
      progressAt = performance.now();
      send({ progress });
    }

    const heartbeat = setInterval(send, HEARTBEAT_MS);
    work(onProgress)
      .then((result) => send({ result }))
      .catch((error) => {
        if (!begun) return reject(error);
        onLateError(error);
        send(toFailure(error));
      })
      .finally(() => {
        clearInterval(heartbeat);
        lines?.close();
        lines = undefined;
      });
  });
}
