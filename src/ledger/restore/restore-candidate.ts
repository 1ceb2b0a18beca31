import type { Candidate, Receipt } from '../../memory/records/candidate.js';
import { inChunks } from '../../storage/in-chunks.js';
import { appendToFeed } from '../feed/write-feed.js';
import { saveTargets, storedTargetsOf } from '../staging/targets.js';
import type { RecordOf } from './records.js';
import { allExist, existingIds, isSupported, type Restoration, type Restored } from './restoration.js';

export async function restoreCandidate(
  restoration: Restoration,
  candidate: RecordOf<'candidate'>,
): Promise<Restored> {
  const { binding, merging } = restoration;
  const { database, subject } = binding;
  const { type: _, evidence, waiting, resolution, ...columns } = candidate;
  if ((await existingIds(binding, 'candidates', [candidate.id])).size > 0) return 'known';
  const cites = evidence.length > 0;
  if (cites && !(await isSupported(restoration, evidence))) return 'unsupported';
  if (merging && !(await belongs(restoration, candidate))) return 'unsupported';

  const owner = { subject, candidateId: candidate.id };
  await database
    .insertInto('candidates')
    .values({ subject, ...columns })
    .execute();
  await inChunks(evidence, (rows) =>
    database
      .insertInto('candidateEvidence')
      .values(rows.map((row) => ({ ...owner, ...row })))
      .onConflict((conflict) => conflict.doNothing()),
  );
  await saveTargets(binding, candidate.id, storedTargetsOf(candidate, resolution));
  if (resolution) {
    const taken = await database
      .selectFrom('resolutions')
      .select('candidateId')
      .where('subject', '=', subject)
      .where('requestId', '=', resolution.requestId)
      .executeTakeFirst();
    // Callers choose request ids, so two stores may well have used the same one.
    const requestId = taken ? `${resolution.requestId}:${candidate.id}` : resolution.requestId;
    await database
      .insertInto('resolutions')
      .values({ ...owner, ...resolution, requestId })
      .execute();
  } else if (waiting) {
    await database
      .insertInto('pendingCandidates')
      .values({ ...owner, ...waiting })
      .execute();
    if (waiting.status === 'held')
      await appendToFeed(binding, [{ type: 'held', scope: candidate.scope, candidateId: candidate.id }]);
  }
  return 'restored';
}

/** A decided candidate comes with the memories that it changed, and any other needs those that it names. */
async function belongs(
  { binding, newMemories }: Restoration,
  { content, resolution }: RecordOf<'candidate'>,
): Promise<boolean> {
  const { proposal, confirms, refines, derivedFrom }: Candidate = JSON.parse(content);
  const named = [proposal?.memoryId, confirms, refines, ...derivedFrom.map(({ memoryId }) => memoryId)];
  const affected: Receipt['affected'] = resolution ? JSON.parse(resolution.receipt).affected : [];
  return (
    affected.every(({ memoryId }) => newMemories.has(memoryId)) &&
    (await allExist(
      binding,
      'memories',
      named.flatMap((id) => id ?? []),
    ))
  );
}
