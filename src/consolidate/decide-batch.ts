import { isDeepStrictEqual } from 'node:util';
import { applyInUnit } from '../ledger/apply-candidate.js';
import { readRevision } from '../ledger/binding.js';
import type { DecisionRequest, Placement } from '../ledger/decision.js';
import { UnitOfWork, withUnit } from '../ledger/unit-of-work.js';
import { throwIfAborted } from '../memory/errors.js';
import type { Candidate, Receipt } from '../memory/records/candidate.js';
import { shareEventLoop } from '../storage/share-event-loop.js';
import type { Workspace } from '../workspace.js';
import { namedBy, type PlacementOptions, Placer } from './placement.js';

/** After this many dry runs have been outdated by other writers, the batch is finished under the lock. */
const OPTIMISTIC_ATTEMPTS = 3;

/** How a decider deals with the candidates of a batch. */
export interface Decider<Result> {
  /** Loads in bulk what `decide` would otherwise read for each candidate. */
  load?(unit: UnitOfWork<Workspace>, candidates: Candidate[]): Promise<unknown>;
  /** Called in a dry run too, for all but the last candidate, so it may change nothing but the unit. */
  decide(unit: UnitOfWork<Workspace>, candidate: Candidate, placement: Placement): Promise<Result>;
}

/**
 * Decides a batch with optimistic concurrency. Placing a candidate may call a model, so the batch is first decided in a
 * dry run outside the lock, where each candidate sees the effects of those before it. One transaction then repeats the
 * decisions with all of the ledger's checks, provided that the subject's revision hasn't changed.
 *
 * If a candidate fails in the dry run, those before it are still written and yielded.
 */
export async function* decideBatch<Result>(
  workspace: Workspace,
  batch: Candidate[],
  decider: Decider<Result>,
  options: PlacementOptions = {},
): AsyncGenerator<Result> {
  if (batch.length === 0) return;
  const run = { workspace, batch, decider, placer: new Placer(workspace, options), signal: options.signal };
  for (let attempt = 1; ; attempt++) {
    const plan = await dryRun(run);
    const results = await withUnit(workspace, async (unit) => {
      const isCurrent = (await readRevision(unit.binding)) === plan.revision;
      return isCurrent || attempt === OPTIMISTIC_ATTEMPTS ? carryOut(run, unit, plan, isCurrent) : undefined;
    });
    if (!results) continue;
    yield* results;
    if (plan.failure) throw plan.failure.error;
    return;
  }
}

/** Places one candidate, and applies the decision that `choose` then makes under the lock. */
export async function applyPlaced(
  workspace: Workspace,
  candidate: Candidate,
  choose: (placement: Placement, unit: UnitOfWork<Workspace>) => DecisionRequest | Promise<DecisionRequest>,
  options?: PlacementOptions,
): Promise<Receipt> {
  const decider: Decider<Receipt> = {
    decide: async (unit, _, placement) => applyInUnit(unit, await choose(placement, unit), placement),
  };
  return (await decideBatch(workspace, [candidate], decider, options).next()).value;
}

interface Run<Result> {
  workspace: Workspace;
  batch: Candidate[];
  decider: Decider<Result>;
  placer: Placer;
  signal?: AbortSignal;
}

/** What a dry run found. */
interface Plan<Result> {
  /** The subject's revision when it began. */
  revision: number;
  steps: { candidate: Candidate; placement: Placement; result?: Result }[];
  /** The memories whose index rows it changed. */
  refreshed: Set<string>;
  /** What ended it before the last candidate. */
  failure?: { error: unknown };
}

/** Places and decides each candidate in a unit of work that is never written. */
async function dryRun<Result>({
  workspace,
  batch,
  decider,
  placer,
  signal,
}: Run<Result>): Promise<Plan<Result>> {
  const unit = new UnitOfWork(workspace);
  const plan: Plan<Result> = {
    revision: await readRevision(workspace),
    steps: [],
    refreshed: unit.refreshed,
  };
  await placer.load(unit, batch);
  if (batch.length > 1) {
    await decider.load?.(unit, batch);
    if (workspace.engine.comparesInBulk) await placer.compareAhead(unit, batch);
  }
  try {
    for (const candidate of batch) {
      await shareEventLoop();
      throwIfAborted(signal);
      const placement = await placer.place(unit, candidate);
      // No candidate depends on the last one's effects.
      const result =
        candidate === batch.at(-1) ? undefined : await decider.decide(unit, candidate, placement);
      plan.steps.push({ candidate, placement, result });
    }
  } catch (error) {
    if (plan.steps.length === 0) throw error;
    plan.failure = { error };
  }
  return plan;
}

/** Repeats a dry run's decisions under the lock. Once the ledger differs from the plan, the rest are placed again. */
async function carryOut<Result>(
  { batch, decider, placer }: Run<Result>,
  unit: UnitOfWork<Workspace>,
  { steps, refreshed }: Plan<Result>,
  isCurrent: boolean,
): Promise<Result[]> {
  await decider.load?.(unit, batch);
  await unit.load([
    ...refreshed,
    ...steps.flatMap(({ candidate, placement }) => namedBy(candidate, placement)),
  ]);
  const results: Result[] = [];
  let isAsPlanned = isCurrent;
  for (const step of steps) {
    await shareEventLoop();
    const placement = isAsPlanned ? step.placement : await placer.placeAlone(unit, step.candidate);
    const result = await decider.decide(unit, step.candidate, placement);
    // Another process may have closed or erased a candidate, which leaves the revision as it was.
    isAsPlanned &&= isDeepStrictEqual(result, step.result);
    results.push(result);
  }
  return results;
}
