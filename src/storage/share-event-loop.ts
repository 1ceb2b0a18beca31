import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Steps } from '../memory/steps.js';

/** A read needs several turns of the event loop, and waits for one slice in each. */
const SLICE_MS = 2;

let sliceEnd = 0;
/** All the long work that is waiting shares the next slice. */
let nextSlice: Promise<void> | undefined;

/**
 * Call it between the steps of long work. Once a slice of time is used up, it lets timers and requests run.
 * Awaiting a statement doesn't do that, because SQLite answers within the same turn.
 */
export async function shareEventLoop(): Promise<void> {
  if (performance.now() < sliceEnd) return;
  nextSlice ??= nextTurn().then(() => {
    nextSlice = undefined;
    sliceEnd = performance.now() + SLICE_MS;
  });
  await nextSlice;
}

/** Runs the steps, and shares the event loop before each. */
export async function runInSlices<Result>(steps: Steps<Result>): Promise<Result> {
  for (;;) {
    await shareEventLoop();
    const step = steps.next();
    if (step.done) return step.value;
  }
}
