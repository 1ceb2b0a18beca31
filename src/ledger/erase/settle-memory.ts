import { groupBy } from '../../memory/collections.js';
import type { Statement } from '../../memory/records/statement.js';
import { contentStems } from '../../memory/text/spans.js';
import type { EvidenceRow } from '../../storage/tables.js';
import { linkEntities, unlinkEntities } from '../entities/mentions.js';
import { type Citation, readCitations } from '../records/citation.js';
import { type Change, readRecords } from '../records/read-records.js';
import { loadCandidates } from '../staging/read-candidates.js';
import { recounting } from '../totals.js';
import { eraseCandidates, redraftCopies } from './erase-candidates.js';
import { dependentsOf, eraseDerived } from './erase-memories.js';
import type { Sweep } from './sweep.js';

const SOURCE_ERASED = 'A message that it rested on was erased.';

/**
 * Mends a memory that has lost evidence, so that none of the lost words stay in it. This is the one place
 * where a change is rewritten. False when nothing of the memory can stay.
 */
export async function settleMemory(sweep: Sweep, memoryId: string, lost: EvidenceRow[]): Promise<boolean> {
  const { binding } = sweep;
  const [record] = await readRecords(binding, [memoryId]);
  if (!record || record.head.basis === 'derived') return false;
  const citations = await readCitations(binding, [memoryId]);

  // Each correction begins a run of changes that stands or falls by its own evidence.
  const kept: Change[] = [];
  for (const run of groupBy(record.changes, ({ groundedFrom }) => groundedFrom).values()) {
    const inRun = ({ changeNumber }: EvidenceRow): boolean =>
      run.some(({ number }) => number === changeNumber);
    kept.push(...(await mendRun(sweep, run, citations.filter(inRun), lost.filter(inRun))));
  }
  const head = kept.at(-1);
  if (!head || (head.id !== record.head.id && record.head.state !== 'active')) return false;

  await saveChanges(sweep, record.changes, kept);
  sweep.touched.add(memoryId);
  if (
    kept.length < record.changes.length ||
    kept.some((change, index) => change.statement !== record.changes[index]?.statement)
  ) {
    await redraftCopies(binding, memoryId, head.statement);
    await recounting(binding, [memoryId], async () => {
      await unlinkEntities(binding, [record]);
      await linkEntities(binding, memoryId, head.statement);
    });
    await eraseDerived(sweep, await dependentsOf(binding, [memoryId]));
    sweep.reworded.add(memoryId);
  }
  return true;
}

async function mendRun(
  sweep: Sweep,
  run: Change[],
  citations: Citation[],
  lost: EvidenceRow[],
): Promise<Change[]> {
  const support = citations.filter(({ role }) => role !== 'context');
  if (support.length === 0) return [];
  if (!run.some(({ candidateId }) => lost.some((row) => row.candidateId === candidateId))) return run;

  // The wording came from erased text. A surviving repeat lends its own; failing that, it must need no lost word.
  const repeats = await loadCandidates(
    sweep.binding,
    [...new Set(support.map(({ candidateId }) => candidateId))].sort(),
  );
  const repeat = repeats.find(({ confirms }) => confirms === null);
  if (!repeat && run.some(({ statement }) => needsLostWords(statement, citations, lost))) return [];
  return run.map((change) => {
    const reworded = repeat ? { ...change, statement: repeat.draft } : change;
    if (!sweep.candidates.has(change.candidateId ?? '')) return reworded;
    // Whoever gave the reason had read the erased words, and may have quoted them.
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

async function saveChanges(sweep: Sweep, before: Change[], after: Change[]): Promise<void> {
  const { database, subject } = sweep.binding;
  for (const change of before) {
    const mended = after.find(({ id }) => id === change.id);
    if (mended === change) continue;
    if (mended) {
      await database
        .updateTable('changes')
        .set({
          statement: JSON.stringify(mended.statement),
          candidateId: mended.candidateId,
          changeReason: mended.changeReason,
        })
        .where('subject', '=', subject)
        .where('id', '=', change.id)
        .execute();
      continue;
    }
    await database.deleteFrom('changes').where('subject', '=', subject).where('id', '=', change.id).execute();
    await database
      .deleteFrom('evidence')
      .where('subject', '=', subject)
      .where('memoryId', '=', change.memoryId)
      .where('changeNumber', '=', change.number)
      .execute();
    await eraseCandidates(sweep, change.candidateId === null ? [] : [change.candidateId]);
  }
}
