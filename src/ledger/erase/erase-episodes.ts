import { groupBy } from '../../memory/collections.js';
import type { Statement } from '../../memory/records/statement.js';
import { contentStems } from '../../memory/text/spans.js';
import { chunks, inChunks } from '../../storage/in-chunks.js';
import type { EvidenceRow } from '../../storage/tables.js';
import { loadCandidates } from '../candidates.js';
import { type Citation, memoriesCiting, readCitations } from '../citations.js';
import { markErased } from '../episodes/conversations.js';
import { linkEntities, unlinkEntities } from '../mentions.js';
import { type Change, readRecords } from '../records.js';
import { addToTotals, episodeTotals, negated, recounting } from '../totals.js';
import { dequeueEpisodes } from '../work/queue.js';
import { deleteOwnedBy } from './erasable-tables.js';
import {
  dependentsOf,
  eraseCandidates,
  eraseDerived,
  eraseMemories,
  noteSuccession,
  redraftCopies,
  type Sweep,
} from './erase-memories.js';

/** Deletes episodes, the candidates and evidence that cite them, and whatever that leaves unsupported. */
export async function eraseEpisodes(sweep: Sweep, episodeIds: string[]): Promise<void> {
  const { binding } = sweep;
  const { database, subject } = binding;
  await noteSuccession(sweep, await memoriesCiting(binding, episodeIds));
  const lost: EvidenceRow[] = [];
  for (const ids of chunks(episodeIds)) {
    const spans = await database
      .selectFrom('candidateEvidence')
      .select(['candidateId', 'context'])
      .where('subject', '=', subject)
      .where('episodeId', 'in', ids)
      .execute();
    const evidence = await database
      .deleteFrom('evidence')
      .where('subject', '=', subject)
      .where('episodeId', 'in', ids)
      .returningAll()
      .execute();
    // Evidence from a reply goes too if the question that it answered is erased.
    const orphaned = new Set(spans.filter(({ context }) => context).map(({ candidateId }) => candidateId));
    lost.push(
      ...evidence,
      ...(await eraseEvidenceFrom(
        sweep,
        evidence.filter(({ candidateId }) => orphaned.has(candidateId)),
      )),
    );
    await eraseCandidates(
      sweep,
      spans.map(({ candidateId }) => candidateId),
    );

    await deleteOwnedBy(binding, 'episodeId', ids);
    const erased = await database
      .deleteFrom('episodes')
      .where('subject', '=', subject)
      .where('id', 'in', ids)
      .returning(['id', 'scope', 'conversation', 'externalId', 'position', 'role', 'withdrawnAt', 'text'])
      .execute();
    await addToTotals(binding, negated(episodeTotals(erased)));
    await markErased(binding, erased, sweep.reach);
    await dequeueEpisodes(binding, ids);
    for (const { id, conversation, position, text } of erased) {
      sweep.episodes.add(id);
      sweep.passages.push({ conversation, position, text });
    }
  }

  const unsupported: string[] = [];
  for (const [memoryId, rows] of groupBy(lost, ({ memoryId }) => memoryId)) {
    if (!(await settleMemory(sweep, memoryId, rows))) unsupported.push(memoryId);
  }
  await eraseMemories(sweep, unsupported);
}

async function eraseEvidenceFrom(
  { binding: { database, subject } }: Sweep,
  cited: EvidenceRow[],
): Promise<EvidenceRow[]> {
  return inChunks(cited, (chunk) =>
    database
      .deleteFrom('evidence')
      .where('subject', '=', subject)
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
 * Mends a memory that has lost evidence, so that none of the lost words stay in it. This is the one place
 * where a change is rewritten. False when nothing of the memory can stay.
 */
async function settleMemory(sweep: Sweep, memoryId: string, lost: EvidenceRow[]): Promise<boolean> {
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
