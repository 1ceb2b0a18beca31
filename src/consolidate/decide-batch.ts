import { isDeepStrictEqual } from 'node:util';
import { applyInUnit } from '../ledger/apply-candidate.js';
import { readRevision } from '../ledger/binding.js';
import type { DecisionRequest, Placement } from '../ledger/decision.js';
import { claimKeyOf, newId } from '../ledger/keys.js';
import { isCurrent } from '../ledger/records.js';
import { UnitOfWork, withUnit } from '../ledger/unit-of-work.js';
import { throwIfAborted } from '../memory/errors.js';
import type { Candidate, Receipt } from '../memory/records/candidate.js';
import type { ChangeRef } from '../memory/records/memory.js';
import type { Comparison } from '../memory/rules/comparison.js';
import { isRuleItem } from '../memory/rules/trust.js';
import { embedClaims, type SimilarMemories, similarMemories } from '../recall/similar-memories.js';
import type { IndexedMemory } from '../storage/search/search-index.js';
import { shareEventLoop } from '../storage/share-event-loop.js';
import type { Workspace } from '../workspace.js';
import { type Compare, idsByKeys, PER_SOURCE, placeAmong, shortlist } from './placement.js';

/** After this many dry runs have been outdated by other writers, the batch is finished under the lock. */
const OPTIMISTIC_ATTEMPTS = 3;

export interface PlacementOptions {
  /** The vector to store and search with, for a single candidate. By default it is that of its claim. */
  embedded?: Placement['embedded'];
  signal?: AbortSignal;
}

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
  const placer = new Placer(workspace, options);
  for (let attempt = 1; ; attempt++) {
    const revision = await readRevision(workspace);
    const dryRun = new UnitOfWork(workspace);
    await placer.load(dryRun, batch);
    if (batch.length > 1) await decider.load?.(dryRun, batch);
    if (batch.length > 1 && workspace.engine.comparesInBulk) await placer.compareAhead(dryRun, batch);
    const plans: { candidate: Candidate; placement: Placement; result?: Result }[] = [];
    let failure: { error: unknown } | undefined;
    try {
      for (const candidate of batch) {
        await shareEventLoop();
        throwIfAborted(options.signal);
        const placement = await placer.place(dryRun, candidate);
        const isLast = candidate === batch.at(-1);
        plans.push({
          candidate,
          placement,
          result: isLast ? undefined : await decider.decide(dryRun, candidate, placement),
        });
      }
    } catch (error) {
      if (plans.length === 0) throw error;
      failure = { error };
    }

    const results = await withUnit(workspace, async (unit) => {
      let isAsPlanned = (await readRevision(unit.binding)) === revision;
      if (!isAsPlanned && attempt < OPTIMISTIC_ATTEMPTS) return undefined;
      await decider.load?.(unit, batch);
      await unit.load([
        ...dryRun.refreshed,
        ...plans.flatMap(({ candidate, placement }) => namedBy(candidate, placement)),
      ]);
      const results: Result[] = [];
      for (const { candidate, placement, result: planned } of plans) {
        await shareEventLoop();
        const result = await decider.decide(
          unit,
          candidate,
          isAsPlanned ? placement : await placer.placeAlone(unit, candidate),
        );
        // Another process may have closed or erased a candidate, which leaves the revision as it was.
        isAsPlanned &&= isDeepStrictEqual(result, planned);
        results.push(result);
      }
      return results;
    });
    if (!results) continue;
    yield* results;
    if (failure) throw failure.error;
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

/**
 * Works out what candidates repeat, replace or contradict. It caches the results of models and searches, so a second
 * attempt asks only about what is new. Under the lock it calls neither: a memory that has arrived since the last
 * attempt is found by its claim or attribute, and compared by the predicate's rules alone.
 */
export class Placer {
  readonly #workspace: Workspace;
  readonly #options: PlacementOptions;
  /** These three are by candidate id. */
  readonly #ids = new Map<string, ChangeRef>();
  readonly #vectors = new Map<string, Placement['embedded']>();
  readonly #similar = new Map<string, SimilarMemories>();
  readonly #comparisons = new Map<string, Comparison | undefined>();

  constructor(workspace: Workspace, options: PlacementOptions = {}) {
    this.#workspace = workspace;
    this.#options = options;
  }

  /** Loads into the unit of work, in bulk, every memory that these candidates might be compared with. */
  async load(unit: UnitOfWork, candidates: Candidate[]): Promise<void> {
    const worded = candidates.filter(hasNewWords);
    if (!isLocked(unit) && !worded.every(isRuleItem)) await this.#search(worded);
    const similarIds = worded.flatMap(({ id }) => {
      const { byKeyword = [], byVector = [] } = this.#similar.get(id) ?? {};
      return [...byKeyword, ...byVector.map((hit) => hit.id)];
    });
    const ids = [
      ...(await idsByKeys(unit, worded)),
      ...similarIds,
      ...candidates.flatMap((candidate) => namedBy(candidate)),
    ];
    const records = await unit.records([...new Set(ids)]);
    await unit.entities.load([
      ...worded.map(({ draft }) => draft),
      ...records.map(({ head }) => head.statement),
    ]);
  }

  /** Places one candidate. `load` must have been called for it with the same unit. */
  async place(unit: UnitOfWork, candidate: Candidate): Promise<Placement> {
    const [ids, embedded] = [this.#idsOf(candidate), this.#vectors.get(candidate.id)];
    if (!hasNewWords(candidate)) return { ids, supersedes: [], contradicts: [] };
    if (isRuleItem(candidate))
      return { ids, supersedes: [], contradicts: [], repeats: await sameRuleItem(unit, candidate) };
    const shortlisted = await shortlist(unit, candidate, this.#similar.get(candidate.id));
    return {
      ...(await placeAmong(unit, candidate, shortlisted, this.#compare(unit, candidate))),
      ids,
      embedded,
    };
  }

  /** Compares all the candidates with their stored memories in one call, and caches the verdicts. Call `load` first. */
  async compareAhead(unit: UnitOfWork, candidates: Candidate[]): Promise<void> {
    const open = new Map<string, ComparedPair>();
    for (const candidate of candidates) {
      const { id, follows } = candidate;
      if (!hasNewWords(candidate) || isRuleItem(candidate) || follows.length > 0) continue;
      await placeAmong(
        unit,
        candidate,
        await shortlist(unit, candidate, this.#similar.get(id)),
        async (pairs) => {
          for (const pair of pairs)
            if (!this.#comparisons.has(pairKey(id, pair))) open.set(pairKey(id, pair), pair);
          return [];
        },
      );
    }
    const answers = await this.#workspace.engine.compare([...open.values()], {
      signal: this.#options.signal,
    });
    for (const [index, key] of [...open.keys()].entries()) this.#comparisons.set(key, answers[index]);
  }

  async placeAlone(unit: UnitOfWork, candidate: Candidate): Promise<Placement> {
    await this.load(unit, [candidate]);
    return this.place(unit, candidate);
  }

  #idsOf({ id }: Candidate): ChangeRef {
    const ids = this.#ids.get(id) ?? { memoryId: newId('m'), changeId: newId('v') };
    this.#ids.set(id, ids);
    return ids;
  }

  /** Searches for each candidate's similar memories, including those that earlier candidates of the batch may create. */
  async #search(candidates: Candidate[]): Promise<void> {
    const { embedded: given, signal } = this.#options;
    const unembedded = candidates.filter(
      (candidate) => !isRuleItem(candidate) && !this.#vectors.has(candidate.id),
    );
    const claims = unembedded.map(({ draft }) => draft.claim);
    const vectors =
      given || claims.length === 0 ? [given] : await embedClaims(this.#workspace, claims, signal);
    for (const [index, { id }] of unembedded.entries()) this.#vectors.set(id, vectors[index]);

    const { storage, database, subject } = this.#workspace;
    const segment = await storage.search.segment(database, subject, 'memory');
    const unwritten: IndexedMemory[] = [];
    for (const candidate of candidates) {
      await shareEventLoop();
      const { id, scope, draft, proposal, refines } = candidate;
      const embedded = this.#vectors.get(id);
      const request = { text: draft.claim, scope, limit: PER_SOURCE, embedded, unwritten, segment };
      if (!isRuleItem(candidate)) this.#similar.set(id, await similarMemories(this.#workspace, request));
      const { memoryId } = this.#idsOf(candidate);
      unwritten.push({ id: proposal?.memoryId ?? refines ?? memoryId, scope, claim: draft.claim, embedded });
    }
  }

  #compare(unit: UnitOfWork, { id, follows }: Candidate): Compare {
    const { engine } = this.#workspace;
    // If the model has already said what the item replaces, the local comparer is enough.
    const { compare } = follows.length > 0 ? engine.local : engine;
    const keyOf = (pair: ComparedPair): string => pairKey(id, pair);
    return async (pairs) => {
      const open = isLocked(unit) ? [] : pairs.filter((pair) => !this.#comparisons.has(keyOf(pair)));
      const answers = open.length > 0 ? await compare(open, { signal: this.#options.signal }) : [];
      for (const [index, pair] of open.entries()) this.#comparisons.set(keyOf(pair), answers[index]);
      return pairs.map((pair) => this.#comparisons.get(keyOf(pair)));
    };
  }
}

type ComparedPair = Parameters<Compare>[0][number];

function pairKey(candidateId: string, { record, earlier }: ComparedPair): string {
  return `${candidateId} ${record.row.id} ${record.row.claimKey} ${earlier.id}`;
}

function isLocked({ binding }: UnitOfWork): boolean {
  return binding.database.isTransaction;
}

/** Whether a candidate has a claim to compare. A proposal that only changes a memory's state has none. */
function hasNewWords({ proposal }: Candidate): boolean {
  return (proposal?.intent ?? 'revise') === 'revise';
}

/** The ids of the memories that deciding a candidate reads. */
function namedBy(
  { proposal, confirms, refines, follows, derivedFrom }: Candidate,
  placement?: Placement,
): string[] {
  const { repeats, restates, supersedes = [], contradicts = [] } = placement ?? {};
  const refs = [proposal, repeats, restates, ...derivedFrom].map((ref) => ref?.memoryId);
  return [...refs, confirms, refines, ...follows, ...supersedes, ...contradicts].flatMap((id) => id ?? []);
}

/** The memory that an item of a rule file repeats. Similar items can all apply, so only identical text counts. */
async function sameRuleItem(unit: UnitOfWork, { draft, scope }: Candidate): Promise<ChangeRef | undefined> {
  const claimKey = claimKeyOf(draft.claim);
  const alike = unit.loadedRows().filter((row) => row.scope === scope && row.claimKey === claimKey);
  const records = await unit.records(alike.map(({ id }) => id));
  const same = records.find((record) => isCurrent(record) && record.head.statement.claim === draft.claim);
  return same && { memoryId: same.row.id, changeId: same.head.id };
}
