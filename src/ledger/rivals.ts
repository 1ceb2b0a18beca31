import { SedimentError } from '../memory/errors.js';
import type { Candidate } from '../memory/records/candidate.js';
import { staysOnTopic } from '../memory/rules/comparison.js';
import { basisOf, isExtractedFromMachine, isRuleItem, restsOnRuleFile } from '../memory/rules/trust.js';
import { asOwner } from './binding.js';
import { loadCandidates } from './candidates.js';
import type { DecisionRequest, Placement } from './decision.js';
import { basisAt } from './memories.js';
import type { ChangePlan } from './plan-change.js';
import { isCurrent, linkedIds, type MemoryRecord } from './records.js';
import type { UnitOfWork } from './unit-of-work.js';

export interface Rivals {
  supersedes: MemoryRecord[];
  contradicts: MemoryRecord[];
}

/**
 * The memories in the candidate's scope that it supersedes or contradicts, except those that a person separated from
 * it. Items of a rule file have no rivals.
 */
export async function readRivals(
  unit: UnitOfWork,
  candidate: Candidate,
  placement: Placement | undefined,
  own: MemoryRecord | undefined,
): Promise<Rivals> {
  if (own ? restsOnRuleFile(own) : isRuleItem(candidate)) return { supersedes: [], contradicts: [] };
  const supersedes = [...new Set([...candidate.follows, ...(placement?.supersedes ?? [])])];
  const excluded = own ? [own.row.id, ...linkedIds(own, 'distinct')] : [];
  const records = await unit.records([...new Set([...supersedes, ...(placement?.contradicts ?? [])])]);
  const rivals = records
    .filter(({ row }) => row.scope === candidate.scope && !excluded.includes(row.id))
    .filter((rival) => !restsOnRuleFile(rival))
    .filter((rival) => candidate.follows.includes(rival.row.id) || !putsFindingFirst(candidate, rival));
  return {
    supersedes: rivals.filter(({ row }) => supersedes.includes(row.id)),
    contradicts: rivals.filter(({ row }) => !supersedes.includes(row.id)),
  };
}

/** Whether a link would let an agent's finding displace what a person stated, in whichever order the two arrive. */
function putsFindingFirst(candidate: Candidate, rival: MemoryRecord): boolean {
  const [basis, rivalBasis] = [basisOf(candidate), basisAt(rival, rival.head)];
  if (candidate.draft.kind === 'lesson' && isExtractedFromMachine(candidate.producer, basis))
    return rivalBasis === 'stated';
  const statedAt = Date.parse(candidate.evidence[0]?.at ?? candidate.createdAt);
  const isFinding = rival.head.statement.kind === 'lesson' && rivalBasis === 'reported';
  return (
    basis === 'stated' &&
    isFinding &&
    rival.moments.some(({ saidAt }) => saidAt !== null && saidAt > statedAt)
  );
}

export async function linkRivals(unit: UnitOfWork, memoryId: string, rivals: Rivals): Promise<void> {
  for (const type of ['supersedes', 'contradicts'] as const) {
    await unit.addLinks(
      memoryId,
      type,
      rivals[type].map(({ row }) => row.id),
    );
  }
  // A retracted value displaces nothing, not even an older one that arrives late.
  const retracted = rivals.supersedes.filter(({ head }) => head.state === 'retracted');
  await unit.addLinks(
    memoryId,
    'distinct',
    retracted.map(({ row }) => row.id),
  );
}

/** An agent's change to what a person stated needs a person's review. */
export function protectStated(
  { producer, evidence }: Candidate,
  decider: DecisionRequest['decider'],
  { target, rivals }: { target?: MemoryRecord; rivals: Rivals },
): void {
  const isHearsay =
    producer === 'agent' ||
    (decider === 'agent' && isExtractedFromMachine(producer, basisOf({ producer, evidence })));
  if (!isHearsay || decider === 'person') return;
  const overruled = [...(target ? [target] : []), ...rivals.supersedes.filter((rival) => isCurrent(rival))];
  const stated = overruled.find((record) => basisAt(record, record.head) === 'stated');
  if (stated)
    throw new SedimentError('needs_review', `An agent would change ${stated.row.id}, which a person stated.`);
}

/**
 * Stops a retracted or corrected memory from superseding other values. Call it before the change is written. Returns
 * the memories whose standing may have changed.
 */
export async function undoDisplacement(unit: UnitOfWork, plan: ChangePlan): Promise<string[]> {
  const { target, operation } = plan;
  if (!target || (operation !== 'retract' && !isCorrection(plan))) return [];
  const { id } = target.row;
  const unlinked =
    operation === 'retract' ? linkedIds(target, 'supersedes') : await noLongerRivals(unit, target, plan);
  if (unlinked.length === 0) return [];

  const succession = await readSuccession(unit, [id]);
  // Keep the `supersedes` link for the history. The `distinct` link cancels its effect.
  if (operation === 'retract') await unit.addLinks(id, 'distinct', unlinked);
  else await unit.removeLinks(id, ['supersedes', 'contradicts'], unlinked);
  const freed = [...succession].filter(([earlier, later]) => later !== id || unlinked.includes(earlier));
  await closeGaps(unit, new Map(freed), id);
  return unlinked;
}

/** Whether a change corrects the old claim, as opposed to refining it. */
export function isCorrection({ candidate }: Pick<ChangePlan, 'candidate'>): boolean {
  return candidate.proposal?.intent === 'revise';
}

/** The memories that were rivals of the old claim, and are unrelated to the new one. */
async function noLongerRivals(unit: UnitOfWork, target: MemoryRecord, plan: ChangePlan): Promise<string[]> {
  const { statement, placement } = plan;
  if (!placement) return [];
  const named = [...plan.rivals.supersedes, ...plan.rivals.contradicts].map(({ row }) => row.id);
  const placed = new Set([...named, placement.repeats?.memoryId]);
  const series = linkedIds(target, 'supersedes');
  // Only a shortlist was compared, so one match keeps the memory in the whole series. A denial is the exception, since
  // it may have ended several unrelated values.
  const staysInSeries = !statement.negated && series.some((id) => placed.has(id));
  const unplaced = [...(staysInSeries ? [] : series), ...linkedIds(target, 'contradicts')].filter(
    (id) => !placed.has(id),
  );

  // Keep a link that a writer named in `follows`, since comparing the words might not find it again.
  const rivals = await unit.records([...new Set(unplaced)]);
  const candidates = await loadCandidates(
    asOwner(unit.binding),
    [target, ...rivals].flatMap(({ changes }) => changes.flatMap(({ candidateId }) => candidateId ?? [])),
  );
  const isNamedBy = ({ changes }: MemoryRecord, { row }: MemoryRecord): boolean =>
    candidates.some(
      ({ id, follows }) => follows.includes(row.id) && changes.some(({ candidateId }) => candidateId === id),
    );
  const holds = (rival: MemoryRecord): boolean =>
    (isNamedBy(target, rival) || isNamedBy(rival, target)) &&
    staysOnTopic(target.head.statement.claim, statement.claim, rival.head.statement.claim);
  return rivals.filter((rival) => !holds(rival)).map(({ row }) => row.id);
}

/** For each value, the one that superseded it. */
export type Succession = Map<string, string>;

/** The succession around memories that are about to lose their evidence. */
export async function readSuccession(unit: UnitOfWork, memoryIds: string[]): Promise<Succession> {
  const ids = new Set(memoryIds);
  const records = await unit.records([...ids]);
  const rivalIds = records.flatMap((record) => linkedIds(record, 'supersedes')).filter((id) => !ids.has(id));
  const rivals = await unit.records([...new Set(rivalIds)]);
  return new Map(
    [...records, ...rivals].flatMap(({ row, head, standing: { supersededBy } }) =>
      // A denial may end several unrelated values, so its own successor doesn't replace those.
      supersededBy === null || head.statement.negated ? [] : [[row.id, supersededBy]],
    ),
  );
}

/**
 * Relinks each value whose successor is gone to the next remaining value of its series. Values have only a few links
 * each, so it would otherwise become current again. `leavingId` leaves the series but keeps its evidence.
 */
export async function closeGaps(unit: UnitOfWork, succession: Succession, leavingId?: string): Promise<void> {
  const records = await unit.records([...new Set([...succession].flat())]);
  const remaining = records.filter(({ row, moments }) => moments.length > 0 && row.id !== leavingId);
  const remains = new Set(remaining.map(({ row }) => row.id));
  for (const record of remaining) {
    const gone = new Set<string>();
    let next = succession.get(record.row.id);
    for (; next && !remains.has(next) && !gone.has(next); next = succession.get(next)) gone.add(next);
    if (gone.size === 0 || !next || !remains.has(next)) continue;
    if (![record.row.id, ...linkedIds(record, 'distinct')].includes(next))
      await unit.addLinks(record.row.id, 'supersedes', [next]);
  }
}
