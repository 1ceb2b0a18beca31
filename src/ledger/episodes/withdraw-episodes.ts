import { inChunks } from '../../storage/in-chunks.js';
import { applyCandidate } from '../apply-candidate.js';
import { asOwner, type Binding, nowMs } from '../binding.js';
import { memoriesCiting } from '../citations.js';
import { proposedDecision } from '../decision.js';
import { refreshIndex } from '../memory-index.js';
import { updateTable } from '../queries.js';
import { readRecords } from '../records.js';
import { closeGaps, readSuccession } from '../rivals.js';
import { stageCandidate } from '../staging.js';
import { addToTotals, episodeTotals, negated } from '../totals.js';
import { UnitOfWork, withUnit } from '../unit-of-work.js';
import { dequeueEpisodes } from '../work/queue.js';
import { loadEpisodeRows } from './read-episodes.js';

const REASON = 'The message that it rested on was edited.';

/** Withdraws the old versions of edited messages, and retracts each memory that has no other evidence. */
export async function withdrawEpisodes(scoped: Binding, episodeIds: string[]): Promise<void> {
  if (episodeIds.length === 0) return;
  const binding = asOwner(scoped);
  const { database, subject } = binding;
  const memoryIds = await memoriesCiting(binding, episodeIds);
  const succession = await readSuccession(new UnitOfWork(binding), memoryIds);
  await addToTotals(binding, negated(episodeTotals(await loadEpisodeRows(binding, episodeIds))));
  await inChunks(episodeIds, (ids) =>
    updateTable(binding, 'episodes')
      .set({ withdrawnAt: nowMs(binding) })
      .where('id', 'in', ids),
  );
  await binding.storage.search.remove(database, subject, episodeIds);
  await dequeueEpisodes(binding, episodeIds);
  await withUnit(binding, (unit) => closeGaps(unit, succession));

  for (const { row, head, supported } of await readRecords(binding, memoryIds)) {
    if (supported || head.state === 'retracted') continue;
    const candidate = await stageCandidate(binding, {
      producer: 'person',
      draft: head.statement,
      evidence: [],
      proposal: { intent: 'retract', memoryId: row.id, expectedChangeId: head.id, changeReason: REASON },
    });
    await applyCandidate(binding, {
      requestId: candidate.id,
      candidateId: candidate.id,
      decider: 'policy',
      reason: REASON,
      decision: proposedDecision(candidate, REASON),
    });
  }
  await refreshIndex(binding, memoryIds);
}
