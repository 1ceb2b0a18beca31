import { SedimentError } from '../../memory/errors.js';
import type { Candidate } from '../../memory/records/candidate.js';
import { basisOf, isOverheard, isRuleItem, restsOnRuleFile } from '../../memory/rules/trust.js';
import { isCurrent, linkedIds, type MemoryRecord } from '../records/read-records.js';
import { basisAt } from '../records/to-memory.js';
import type { UnitOfWork } from '../unit-of-work.js';
import type { DecisionRequest, Placement } from './decision.js';

export interface Rivals {
  supersedes: MemoryRecord[];
  contradicts: MemoryRecord[];
}

/**
 * The memories that a candidate's value competes with, in its own scope and not parted from it by a person.
 * The items of a rule file compete with nothing.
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
  if (candidate.draft.kind === 'lesson' && isOverheard(candidate.producer, basis))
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

/** An agent may not overrule a person without one looking on. */
export function protectStated(
  { producer, evidence }: Candidate,
  decider: DecisionRequest['decider'],
  { target, rivals }: { target?: MemoryRecord; rivals: Rivals },
): void {
  const isHearsay =
    producer === 'agent' || (decider === 'agent' && isOverheard(producer, basisOf({ producer, evidence })));
  if (!isHearsay || decider === 'person') return;
  const overruled = [...(target ? [target] : []), ...rivals.supersedes.filter((rival) => isCurrent(rival))];
  const stated = overruled.find((record) => basisAt(record, record.head) === 'stated');
  if (stated)
    throw new SedimentError('needs_review', `An agent would change ${stated.row.id}, which a person stated.`);
}
