import { nowMs } from '../ledger/binding.js';
import type { Placement } from '../ledger/decision.js';
import { attributeKeyOf, claimKeyOf, newId } from '../ledger/keys.js';
import { selectFrom } from '../ledger/queries.js';
import { isCurrent } from '../ledger/records.js';
import type { UnitOfWork } from '../ledger/unit-of-work.js';
import { interleave } from '../memory/collections.js';
import { type Candidate, hasNewWords } from '../memory/records/candidate.js';
import type { ChangeRef } from '../memory/records/memory.js';
import type { Comparison } from '../memory/rules/comparison.js';
import { isRuleItem } from '../memory/rules/trust.js';
import { embedClaims, type SimilarMemories, similarMemories } from '../recall/similar-memories.js';
import type { Engine } from '../roles.js';
import { selectEach } from '../storage/in-chunks.js';
import type { IndexedMemory } from '../storage/search/search-index.js';
import { shareEventLoop } from '../storage/share-event-loop.js';
import type { MemoryRow } from '../storage/tables.js';
import type { Workspace } from '../workspace.js';
import { type MemoryPair, placeAmong, type Shortlist } from './verdicts.js';

/** How many memories each lookup adds to a shortlist. It bounds the cost of a decision, however large the subject is. */
const PER_SOURCE = 6;

/** The cosine above which two claims are near in meaning. Any two about one person reach 0.3 by the name alone. */
const NEAR = 0.45;

export interface PlacementOptions {
  /** The vector to store and search with, for a single candidate. By default it is that of its claim. */
  embedded?: Placement['embedded'];
  signal?: AbortSignal;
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
    const placement = await placeAmong(unit, candidate, shortlisted, (pairs) =>
      this.#compare(unit, candidate, pairs),
    );
    return { ...placement, ids, embedded };
  }

  /** Compares all the candidates with their stored memories in one call, and caches the verdicts. Call `load` first. */
  async compareAhead(unit: UnitOfWork, candidates: Candidate[]): Promise<void> {
    const wanted = new Map<string, MemoryPair>();
    for (const candidate of candidates) {
      const { id, follows } = candidate;
      if (!hasNewWords(candidate) || isRuleItem(candidate) || follows.length > 0) continue;
      // This pass only collects the pairs, so its placement is thrown away.
      await placeAmong(
        unit,
        candidate,
        await shortlist(unit, candidate, this.#similar.get(id)),
        async (pairs) => {
          for (const pair of pairs) wanted.set(pairKey(id, pair), pair);
          return [];
        },
      );
    }
    await this.#compareUncached(this.#workspace.engine.compare, [...wanted]);
  }

  /** Loads and places one candidate. */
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

  async #compare(unit: UnitOfWork, { id, follows }: Candidate, pairs: MemoryPair[]) {
    const { engine } = this.#workspace;
    // If the model has already said what the item replaces, the local comparer is enough.
    const { compare } = follows.length > 0 ? engine.local : engine;
    const keyed = pairs.map((pair): KeyedPair => [pairKey(id, pair), pair]);
    if (!isLocked(unit)) await this.#compareUncached(compare, keyed);
    return keyed.map(([key]) => this.#comparisons.get(key));
  }

  async #compareUncached(compare: Engine['compare'], keyed: KeyedPair[]): Promise<void> {
    const uncached = keyed.filter(([key]) => !this.#comparisons.has(key));
    if (uncached.length === 0) return;
    const pairs = uncached.map(([, pair]) => pair);
    const answers = await compare(pairs, { signal: this.#options.signal });
    for (const [index, [key]] of uncached.entries()) this.#comparisons.set(key, answers[index]);
  }
}

type KeyedPair = [key: string, pair: MemoryPair];

/** The ids of the stored memories that have the claim or the attribute of any of these candidates, a few for each. */
async function idsByKeys({ binding }: UnitOfWork, candidates: Candidate[]): Promise<string[]> {
  const now = nowMs(binding);
  const sources = candidates.flatMap((candidate) => {
    const { scope, draft } = candidate;
    const some = selectFrom(binding, 'memories').select('id').where('scope', '=', scope).limit(PER_SOURCE);
    const sameClaim = some.where('claimKey', '=', claimKeyOf(draft.claim));
    if (isRuleItem(candidate)) return [sameClaim.where('currentUntil', '>', now)];
    const attributeKey = attributeKeyOf(draft);
    if (attributeKey === null) return [sameClaim];
    const sameAttribute = some
      .where('attributeKey', '=', attributeKey)
      .orderBy('latestAt', 'desc')
      .orderBy('id', 'desc');
    return [sameClaim, sameAttribute.where('currentUntil', '>', now), sameAttribute];
  });
  return (await selectEach(binding.database, sources)).map(({ id }) => id);
}

/**
 * The memories in a candidate's scope that it might repeat or replace. The unit of work must already have loaded those
 * of `idsByKeys` and of `similar`. Memories that it has created since are included.
 */
async function shortlist(
  unit: UnitOfWork,
  { scope, draft }: Candidate,
  similar: SimilarMemories | undefined,
): Promise<Shortlist> {
  const rows = unit
    .loadedRows()
    .filter((row) => row.scope === scope)
    .sort((a, b) => (a.id < b.id ? -1 : 1));
  const held = new Set(rows.map(({ id }) => id));
  const idsOf = (rows: Pick<MemoryRow, 'id'>[]): string[] => rows.slice(0, PER_SOURCE).map(({ id }) => id);
  const [claimKey, attributeKey, now] = [claimKeyOf(draft.claim), attributeKeyOf(draft), nowMs(unit.binding)];
  const sameAttribute = rows
    .filter((row) => attributeKey !== null && row.attributeKey === attributeKey)
    .sort((a, b) => a.latestAt - b.latestAt)
    .reverse();
  const byVector = similar?.byVector.filter(({ id }) => held.has(id)).slice(0, PER_SOURCE) ?? [];
  const sources = [
    idsOf(rows.filter((row) => row.claimKey === claimKey)),
    idsOf(sameAttribute.filter(({ currentUntil }) => currentUntil > now)),
    idsOf(sameAttribute),
    similar?.byKeyword.filter((id) => held.has(id)).slice(0, PER_SOURCE) ?? [],
    idsOf(byVector),
  ];
  return {
    records: await unit.records(interleave(sources)),
    near: new Set(idsOf(byVector.filter(({ similarity }) => similarity >= NEAR))),
  };
}

function pairKey(candidateId: string, { record, earlier }: MemoryPair): string {
  return `${candidateId} ${record.row.id} ${record.row.claimKey} ${earlier.id}`;
}

function isLocked({ binding }: UnitOfWork): boolean {
  return binding.database.isTransaction;
}

/** The ids of the memories that deciding a candidate reads. */
export function namedBy(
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
