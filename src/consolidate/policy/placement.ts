import type { Item } from '../../engine/operations.js';
import type { Placement } from '../../ledger/apply/decision.js';
import { mainNames } from '../../ledger/entities/names.js';
import { claimKeyOf } from '../../ledger/keys.js';
import { loadRegistry } from '../../ledger/predicates.js';
import type { MemoryRecord } from '../../ledger/records/read-records.js';
import { readRevision } from '../../ledger/revision.js';
import type { Candidate } from '../../memory/records/candidate.js';
import type { Registry } from '../../memory/records/predicate.js';
import type { Statement } from '../../memory/records/statement.js';
import { differInDetail } from '../../memory/rules/grounding.js';
import { toIso, toMs } from '../../memory/time.js';
import type { Workspace } from '../../workspace.js';
import { byRegistry, isAnotherOccasion, underMainNames, type Verdict } from './attribute-rules.js';
import { shortlist } from './shortlist.js';

/** A task-card model is asked about the likeliest few only, since each pair costs a call. */
const PAIRS_FOR_A_MODEL = 3;

export interface PlacementOptions {
  embedded?: Placement['embedded'];
  signal?: AbortSignal;
}

interface Comparing {
  registry: Registry;
  /** The name that each alias stands for. */
  names: Map<string, string>;
  asksModel: boolean;
  signal?: AbortSignal;
}

/** Works out what a candidate repeats, replaces or contradicts. */
export async function placeCandidate(
  workspace: Workspace,
  candidate: Candidate,
  { embedded: given, signal }: PlacementOptions = {},
): Promise<Placement> {
  const { draft, proposal, scope } = candidate;
  const placement: Placement = { revision: await readRevision(workspace), supersedes: [], contradicts: [] };
  if (proposal && proposal.intent !== 'revise') return placement;

  const { records, embedded } = await shortlist(workspace, draft, { scope, embedded: given });
  const registry = await loadRegistry(workspace);
  const mentions = [draft, ...records.map(({ head }) => head.statement)].flatMap(({ mentions }) => mentions);
  const names = await mainNames(
    workspace,
    mentions.map(({ name }) => name),
  );
  for (const [rank, record] of records.entries()) {
    const { row, head } = record;
    if (row.id === proposal?.memoryId) continue;
    const asksModel = workspace.engine.kind === 'card' && rank < PAIRS_FOR_A_MODEL;
    const verdict = await compare(workspace, candidate, record, { registry, names, asksModel, signal });
    const ref = { memoryId: row.id, changeId: head.id };
    if (verdict === 'supersedes' || verdict === 'contradicts') placement[verdict].push(row.id);
    else if (verdict === 'duplicate' && head.state === 'retracted') placement.restates ??= ref;
    else if (verdict === 'duplicate' && !candidate.follows.includes(row.id)) placement.repeats ??= ref;
  }
  return { ...placement, embedded };
}

/**
 * RECONCILE sees a pair in the order in which it was said, never in the order of arrival. A memory that was
 * said both before and after the candidate is tried both ways.
 */
async function compare(
  workspace: Workspace,
  { draft, evidence, producer }: Candidate,
  { row, head, moments, citations }: MemoryRecord,
  comparing: Comparing,
): Promise<Verdict> {
  const isObservation = ({ predicate }: Statement): boolean =>
    comparing.registry(predicate)?.temporal === true;
  const observed = isObservation(draft) || isObservation(head.statement);
  if (observed && draft.validAt?.slice(0, 10) !== head.statement.validAt?.slice(0, 10)) return 'consistent';
  const mayRepeat = !isAnotherOccasion(draft, head.statement);
  if (row.claimKey === claimKeyOf(draft.claim) && !mayRepeat) return 'consistent';
  if (row.claimKey === claimKeyOf(draft.claim)) return row.stale ? 'consistent' : 'duplicate';
  // That someone moved is no record of where they live: only the attribute can be updated later.
  if (observed && comparing.registry(draft.predicate)?.cardinality === 'one') return 'consistent';
  if (producer === 'upkeep' || head.basis === 'derived') return 'consistent';

  const itemOf = (id: string, written: Statement, saidAt: number, speaker?: string | null): Told => {
    const statement = underMainNames(written, comparing.names);
    return { id, text: statement.claim, date: toIso(saidAt), statement, speaker: speaker ?? undefined };
  };
  const saidAt = toMs(evidence[0]?.at ?? undefined) ?? workspace.clock().getTime();
  const fresh = itemOf('f1', draft, saidAt, evidence[0]?.speaker);
  const speaker = citations.find(({ role }) => role !== 'context')?.speaker;
  const times = moments.map((moment) => moment.saidAt ?? moment.recordedAt);
  const earlier = times.findLast((time) => time <= saidAt);
  const later = times.find((time) => time > saidAt);
  const pairs = [
    ...(earlier === undefined ? [] : [{ a: itemOf('f2', head.statement, earlier, speaker), b: fresh }]),
    ...(later === undefined ? [] : [{ a: fresh, b: itemOf('f2', head.statement, later, speaker) }]),
  ];

  for (const pair of pairs) {
    const verdict = await judge(workspace, pair, comparing);
    if (verdict === 'duplicate' ? mayRepeat : verdict !== 'consistent' && !observed) return verdict;
  }
  return 'consistent';
}

type Told = Item & { statement: Statement };

async function judge(
  { engine }: Workspace,
  pair: { a: Told; b: Told },
  { registry, asksModel, signal }: Comparing,
): Promise<Verdict> {
  let { verdict } = await (asksModel ? engine.operations : engine.local).reconcile(pair, { signal });
  // A model may call "20 seats" and "30 seats" the same, and the second would be lost.
  if (asksModel && verdict === 'duplicate' && differInDetail(pair.a.text, pair.b.text))
    ({ verdict } = await engine.local.reconcile(pair, { signal }));
  return byRegistry(verdict, pair.a.statement, pair.b.statement, registry);
}
