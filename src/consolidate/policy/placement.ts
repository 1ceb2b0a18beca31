import type { Placement } from '../../ledger/apply/decision.js';
import { claimKeyOf } from '../../ledger/keys.js';
import { loadRegistry } from '../../ledger/predicates.js';
import type { MemoryRecord } from '../../ledger/records/read-records.js';
import { readRevision } from '../../ledger/revision.js';
import type { Candidate } from '../../memory/candidate.js';
import type { Registry } from '../../memory/predicate.js';
import type { Statement } from '../../memory/statement.js';
import { toIso, toMs } from '../../memory/time.js';
import type { Item, OutputOf } from '../../operations/operations.js';
import type { Workspace } from '../../workspace.js';
import { shortlist } from './shortlist.js';

type Verdict = OutputOf<'reconcile'>['verdict'];

/** A task-card model is asked about the likeliest few only, since each pair costs a call. */
const PAIRS_FOR_A_MODEL = 3;

export interface PlacementOptions {
  embedded?: Placement['embedded'];
  signal?: AbortSignal;
}

/** Works out what a candidate repeats, replaces or contradicts. */
export async function placeCandidate(
  workspace: Workspace,
  candidate: Candidate,
  options: PlacementOptions = {},
): Promise<Placement> {
  const { draft, proposal, scope } = candidate;
  const placement: Placement = { revision: await readRevision(workspace), supersedes: [], contradicts: [] };
  if (proposal && proposal.intent !== 'revise') return placement;

  const { records, embedded } = await shortlist(workspace, draft, { scope, embedded: options.embedded });
  const registry = await loadRegistry(workspace);
  for (const [rank, record] of records.entries()) {
    const { row, head } = record;
    if (row.id === proposal?.memoryId) continue;
    const verdict = await compare(workspace, candidate, record, { registry, rank, signal: options.signal });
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
  { engine, clock }: Workspace,
  { draft, evidence, producer }: Candidate,
  { row, head, moments }: MemoryRecord,
  { registry, rank, signal }: { registry: Registry; rank: number; signal?: AbortSignal },
): Promise<Verdict> {
  const isObservation = ({ predicate }: Statement): boolean => registry(predicate)?.temporal === true;
  const observed = isObservation(draft) || isObservation(head.statement);
  if (observed && draft.validAt?.slice(0, 10) !== head.statement.validAt?.slice(0, 10)) return 'consistent';
  if (row.claimKey === claimKeyOf(draft.claim)) return row.stale ? 'consistent' : 'duplicate';
  // That someone moved is no record of where they live: only the attribute can be updated later.
  if (observed && registry(draft.predicate)?.cardinality === 'one') return 'consistent';
  if (producer === 'upkeep' || head.basis === 'derived') return 'consistent';

  const saidAt = toMs(evidence[0]?.at ?? undefined) ?? clock().getTime();
  const times = moments.map((moment) => moment.saidAt ?? moment.recordedAt);
  const fresh = itemOf('f1', draft, saidAt);
  const earlier = times.findLast((time) => time <= saidAt);
  const later = times.find((time) => time > saidAt);
  const pairs = [
    ...(earlier === undefined ? [] : [{ a: itemOf('f2', head.statement, earlier), b: fresh }]),
    ...(later === undefined ? [] : [{ a: fresh, b: itemOf('f2', head.statement, later) }]),
  ];

  const operations = engine.kind === 'card' && rank < PAIRS_FOR_A_MODEL ? engine.operations : engine.local;
  for (const pair of pairs) {
    const { verdict } = await operations.reconcile(pair, { signal });
    if (verdict === 'duplicate' || (verdict !== 'consistent' && !observed)) return verdict;
  }
  return 'consistent';
}

function itemOf(id: string, statement: Statement, saidAt: number): Item {
  return { id, text: statement.claim, date: toIso(saidAt), statement };
}
