import { setImmediate } from 'node:timers';
import { setImmediate as nextTurn } from 'node:timers/promises';

/** About what one recall takes. */
const SLICE_MS = 5;

let sliceStart: number | undefined;

/**
 * Call it between the steps of long work. Once that has held the event loop for a slice, this lets timers and
 * requests run. Awaiting a statement doesn't: SQLite answers within the same turn.
 */
export async function shareEventLoop(): Promise<void> {
  if (sliceStart !== undefined && performance.now() - sliceStart > SLICE_MS) await nextTurn();
  if (sliceStart !== undefined) return;
  sliceStart = performance.now();
  setImmediate(() => {
    sliceStart = undefined;
  });
}
