import { staysOnTopic } from '../../memory/rules/comparison.js';
import { asOwner } from '../binding.js';
import { linkedIds, type MemoryRecord } from '../records/read-records.js';
import { loadCandidates } from '../staging/read-candidates.js';
import type { UnitOfWork } from '../unit-of-work.js';
import type { ChangePlan } from './plan-change.js';
import { closeGaps, readSuccession } from './succession.js';

/**
 * Lets a memory that is retracted or corrected stop displacing other values. Call it before the change is written.
 * Gives the memories whose standing may have moved.
 */
export async function undoDisplacement(unit: UnitOfWork, plan: ChangePlan): Promise<string[]> {
  const { target, operation } = plan;
  if (!target || (operation !== 'retract' && !isCorrection(plan))) return [];
  const { id } = target.row;
  const parted =
    operation === 'retract' ? linkedIds(target, 'supersedes') : await noLongerRivals(unit, target, plan);
  if (parted.length === 0) return [];

  const succession = await readSuccession(unit, [id]);
  // A retracted value stays in its series' history. Beside that link, `distinct` ends its effect.
  if (operation === 'retract') await unit.addLinks(id, 'distinct', parted);
  else await unit.removeLinks(id, ['supersedes', 'contradicts'], parted);
  const freed = [...succession].filter(([earlier, later]) => later !== id || parted.includes(earlier));
  await closeGaps(unit, new Map(freed), id);
  return parted;
}

/** New words that overrule the old, where a plain revision only refines them. */
export function isCorrection({ candidate }: Pick<ChangePlan, 'candidate'>): boolean {
  return candidate.proposal?.intent === 'revise';
}

/** The memories that the old words replaced, followed or disputed, and the new words have nothing to do with. */
async function noLongerRivals(unit: UnitOfWork, target: MemoryRecord, plan: ChangePlan): Promise<string[]> {
  const { statement, placement } = plan;
  if (!placement) return [];
  const named = [...plan.rivals.supersedes, ...plan.rivals.contradicts].map(({ row }) => row.id);
  const placed = new Set([...named, placement.repeats?.memoryId]);
  const series = linkedIds(target, 'supersedes');
  // Only a shortlist was compared, so one value speaks for its series. A denial may end several unrelated ones.
  const staysInSeries = !statement.negated && series.some((id) => placed.has(id));
  const unplaced = [...(staysInSeries ? [] : series), ...linkedIds(target, 'contradicts')].filter(
    (id) => !placed.has(id),
  );

  // A tie that a writer named is one that comparing the words may never find.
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
