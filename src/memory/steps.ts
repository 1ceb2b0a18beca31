/** A computation that pauses between its steps, so that a caller with a long text can let other work run. */
export type Steps<Result> = Generator<void, Result>;

/** Runs all the steps without a pause. */
export function runSteps<Result>(steps: Steps<Result>): Result {
  let step = steps.next();
  while (!step.done) step = steps.next();
  return step.value;
}
