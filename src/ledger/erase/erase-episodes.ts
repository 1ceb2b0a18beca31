import { groupBy } from '../../memory/collections.js';
import type { Statement } from '../../memory/records/statement.js';
import { contentStems } from '../../memory/text/spans.js';
import { chunks, inChunks } from '../../storage/in-chunks.js';
import type { EvidenceRow } from '../../storage/tables.js';
import type { Binding } from '../binding.js';
import { loadCandidates } from '../candidates.js';
import { type Citation, memoriesCiting, readCitations } from '../citations.js';
import { markErased } from '../episodes/conversations.js';
import { linkEntities, unlinkEntities } from '../mentions.js';
import { deleteFrom, selectFrom, updateTable } from '../queries.js';
import { type Change, readRecords } from '../records.js';
import { addToTotals, episodeTotals, negated, recounting } from '../totals.js';
import { dequeueEpisodes } from '../work/queue.js';
import { deleteOwnedBy } from './erasable-tables.js';
import {
  dependentsOf,
  type Erasure,
  eraseCandidates,
  eraseDerived,
  eraseMemories,
  noteSuccession,
  redraftCopies,
} from './erase-memories.js';

/** Deletes episodes, the candidates and evidence that cite them, and whatever that leaves unsupported. */
export async function eraseEpisodes(erasure: Erasure, episodeIds: string[]): Promise<void> {
  const { binding } = erasure;
  await noteSuccession(erasure, await memoriesCiting(binding, episodeIds));
  const lost: EvidenceRow[] = [];
  for (const ids of chunks(episodeIds)) {
    const spans = await selectFrom(binding, 'candidateEvidence')
      .select(['candidateId', 'context'])
      .where('episodeId', 'in', ids)
      .execute();
    const evidence = await deleteFrom(binding, 'evidence')
      .where('episodeId', 'in', ids)
      .returningAll()
      .execute();
    // Evidence from a reply goes too if the question that it answered is erased.
    const orphaned = new Set(spans.filter(({ context }) => context).map(({ candidateId }) => candidateId));
    lost.push(
      ...evidence,
      ...(await eraseEvidenceFrom(
        binding,
        evidence.filter(({ candidateId }) => orphaned.has(candidateId)),
      )),
    );
    await eraseCandidates(
      erasure,
      spans.map(({ candidateId }) => candidateId),
    );

    await deleteOwnedBy(binding, 'episodeId', ids);
    const erased = await deleteFrom(binding, 'episodes')
      .where('id', 'in', ids)
      .returning(['id', 'scope', 'conversation', 'externalId', 'position', 'role', 'withdrawnAt', 'text'])
      .execute();
    await addToTotals(binding, negated(episodeTotals(erased)));
    await markErased(binding, erased, erasure.reach);
    await dequeueEpisodes(binding, ids);
    for (const { id, conversation, position, text } of erased) {
      erasure.episodes.add(id);
      erasure.passages.push({ conversation, position, text });
    }
  }

  const unsupported: string[] = [];
  for (const [memoryId, rows] of groupBy(lost, ({ memoryId }) => memoryId)) {
    if (!(await repairMemory(erasure, memoryId, rows))) unsupported.push(memoryId);
  }
  await eraseMemories(erasure, unsupported);
}

async function eraseEvidenceFrom(binding: Binding, cited: EvidenceRow[]): Promise<EvidenceRow[]> {
  return inChunks(cited, (chunk) =>
    deleteFrom(binding, 'evidence')
      .where(
        'memoryId',
        'in',
        chunk.map(({ memoryId }) => memoryId),
      )
      .where(
        'candidateId',
        'in',
        chunk.map(({ candidateId }) => candidateId),
      )
      .returningAll(),
  );
}

const SOURCE_ERASED = 'A message that it rested on was erased.';

/**
 * Removes the erased words from a memory that has lost evidence, and returns false if the whole memory must be erased.
 * Only erasure rewrites stored changes.
 */
async function repairMemory(erasure: Erasure, memoryId: string, lost: EvidenceRow[]): Promise<boolean> {
  const { binding } = erasure;
  const [record] = await readRecords(binding, [memoryId]);
  if (!record || record.head.basis === 'derived') return false;
  const citations = await readCitations(binding, [memoryId]);

  // Each correction begins a run of changes with its own evidence, so each run is kept or dropped separately.
  const kept: Change[] = [];
  for (const run of groupBy(record.changes, ({ groundedFrom }) => groundedFrom).values()) {
    const inRun = ({ changeNumber }: EvidenceRow): boolean =>
      run.some(({ number }) => number === changeNumber);
    kept.push(...(await repairRun(erasure, run, citations.filter(inRun), lost.filter(inRun))));
  }
  const head = kept.at(-1);
  if (!head || (head.id !== record.head.id && record.head.state !== 'active')) return false;

  await saveChanges(erasure, record.changes, kept);
  erasure.touched.add(memoryId);
  if (
    kept.length < record.changes.length ||
    kept.some((change, index) => change.statement !== record.changes[index]?.statement)
  ) {
    await redraftCopies(binding, memoryId, head.statement);
    await recounting(binding, [memoryId], async () => {
      await unlinkEntities(binding, [record]);
      await linkEntities(binding, memoryId, head.statement);
    });
    await eraseDerived(erasure, await dependentsOf(binding, [memoryId]));
    erasure.reworded.add(memoryId);
  }
  return true;
}

async function repairRun(
  erasure: Erasure,
  run: Change[],
  citations: Citation[],
  lost: EvidenceRow[],
): Promise<Change[]> {
  const support = citations.filter(({ role }) => role !== 'context');
  if (support.length === 0) return [];
  if (!run.some(({ candidateId }) => lost.some((row) => row.candidateId === candidateId))) return run;

  // The claim was worded from erased text. Use the wording of a surviving duplicate, or else keep the claim only if it
  // contains no erased word.
  const repeats = await loadCandidates(
    erasure.binding,
    [...new Set(support.map(({ candidateId }) => candidateId))].sort(),
  );
  const repeat = repeats.find(({ confirms }) => confirms === null);
  if (!repeat && run.some(({ statement }) => needsLostWords(statement, citations, lost))) return [];
  return run.map((change) => {
    const reworded = repeat ? { ...change, statement: repeat.draft } : change;
    if (!erasure.candidates.has(change.candidateId ?? '')) return reworded;
    // The reason was written with the erased text in view, and may quote it.
    return { ...reworded, candidateId: repeat?.id ?? null, changeReason: SOURCE_ERASED };
  });
}

function needsLostWords(
  { claim, body = '' }: Statement,
  remaining: EvidenceRow[],
  lost: EvidenceRow[],
): boolean {
  const stemsOf = (rows: EvidenceRow[]): Set<string> =>
    contentStems(rows.map(({ quote }) => quote).join('\n'));
  const [gone, left] = [stemsOf(lost), stemsOf(remaining)];
  return [...contentStems(`${claim}\n${body}`)].some((stem) => gone.has(stem) && !left.has(stem));
}

async function saveChanges(erasure: Erasure, before: Change[], after: Change[]): Promise<void> {
  for (const change of before) {
    const repaired = after.find(({ id }) => id === change.id);
    if (repaired === change) continue;
    if (repaired) {
      await updateTable(erasure.binding, 'changes')
        .set({
          statement: JSON.stringify(repaired.statement),
          candidateId: repaired.candidateId,
          changeReason: repaired.changeReason,
        })
        .where('id', '=', change.id)
        .execute();
      continue;
    }
    await deleteFrom(erasure.binding, 'changes').where('id', '=', change.id).execute();
    await deleteFrom(erasure.binding, 'evidence')
      .where('memoryId', '=', change.memoryId)
      .where('changeNumber', '=', change.number)
      .execute();
    await eraseCandidates(erasure, change.candidateId === null ? [] : [change.candidateId]);
  }
}
