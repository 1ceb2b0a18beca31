import type { Candidate, Receipt } from '../../memory/records/candidate.js';
import { inChunks } from '../../storage/in-chunks.js';
import type { CandidateRow, ResolutionRow } from '../../storage/tables.js';
import type { Binding } from '../binding.js';

/** The memories that a candidate would change, repeats or builds on. It may hold their words, so it goes with them. */
export function targetsOf(
  {
    producer,
    proposal,
    confirms,
    refines,
    derivedFrom,
  }: Pick<Candidate, 'producer' | 'proposal' | 'confirms' | 'refines' | 'derivedFrom'>,
  affected: Receipt['affected'] = [],
): string[] {
  const refs = [
    ...(proposal ? [proposal] : []),
    ...(producer === 'upkeep' ? derivedFrom : []),
    ...affected.filter(({ operation }) => operation === 'reference'),
  ];
  return [...new Set([...refs.map(({ memoryId }) => memoryId), ...[confirms ?? [], refines ?? []].flat()])];
}

export function storedTargetsOf(
  { producer, content }: Pick<CandidateRow, 'producer' | 'content'>,
  resolution: Pick<ResolutionRow, 'receipt'> | null | undefined,
): string[] {
  return targetsOf(
    { ...JSON.parse(content), producer },
    resolution ? JSON.parse(resolution.receipt).affected : [],
  );
}

export async function saveTargets(
  { database, subject }: Binding,
  candidateId: string,
  memoryIds: string[],
): Promise<void> {
  await inChunks(memoryIds, (ids) =>
    database
      .insertInto('candidateTargets')
      .values(ids.map((memoryId) => ({ subject, candidateId, memoryId })))
      .onConflict((conflict) => conflict.doNothing()),
  );
}

export async function candidatesTargeting(
  { database, subject }: Binding,
  memoryIds: string[],
): Promise<string[]> {
  const rows = await inChunks(memoryIds, (ids) =>
    database
      .selectFrom('candidateTargets')
      .select('candidateId')
      .where('subject', '=', subject)
      .where('memoryId', 'in', ids),
  );
  return [...new Set(rows.map(({ candidateId }) => candidateId))];
}
