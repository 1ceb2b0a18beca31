import { hasNewWords } from '../../memory/records/candidate.js';
import type { Statement } from '../../memory/records/statement.js';
import { linkTypes } from '../../memory/vocabulary.js';
import { chunks, inChunks } from '../../storage/in-chunks.js';
import type { CandidateEvidenceRow, EpisodeRow } from '../../storage/tables.js';
import type { Binding } from '../binding.js';
import { candidatesTargeting, loadCandidates } from '../candidates.js';
import { removeLinks } from '../links.js';
import { derivedFromAny } from '../memory-index.js';
import { unlinkEntities } from '../mentions.js';
import { deleteFrom, joinOn, updateTable } from '../queries.js';
import { linkedIds, type MemoryRecord, readRecords } from '../records.js';
import { readSuccession, type Succession } from '../rivals.js';
import { addToTotals, memoryTotals, negated } from '../totals.js';
import { UnitOfWork } from '../unit-of-work.js';
import { forgetUpkeep } from '../work/upkeep-marks.js';
import { deleteOwnedBy } from './erasable-tables.js';

/** Erased text, and its position in its conversation. */
export type ErasedText = Pick<EpisodeRow, 'conversation' | 'position' | 'text'>;

/** The state of an erasure in progress: what it has deleted or affected so far. */
export interface Erasure {
  /** The owner's view, inside the erasure's transaction. */
  readonly binding: Binding;
  /** The one scope whose messages may be selected, or `*` for all. */
  readonly reach: string;
  readonly passages: ErasedText[];
  readonly episodes: Set<string>;
  readonly trimmedEpisodes: Set<string>;
  readonly memories: Set<string>;
  readonly candidates: Set<string>;
  /** Memories that remain, but whose standing may have changed. */
  readonly touched: Set<string>;
  /** Memories that remain, with a different claim. */
  readonly reworded: Set<string>;
  /** Which value superseded which, before the erasure began. */
  readonly succession: Succession;
}

export function beginErasure(binding: Binding, reach: string): Erasure {
  return {
    binding,
    reach,
    passages: [],
    episodes: new Set(),
    trimmedEpisodes: new Set(),
    memories: new Set(),
    candidates: new Set(),
    touched: new Set(),
    reworded: new Set(),
    succession: new Map(),
  };
}

/** Records the order of these memories' series. Call it before they lose any evidence. */
export async function noteSuccession({ binding, succession }: Erasure, memoryIds: string[]): Promise<void> {
  for (const [id, successor] of await readSuccession(new UnitOfWork(binding), memoryIds)) {
    if (!succession.has(id)) succession.set(id, successor);
  }
}

export type QuotedSpan = Pick<CandidateEvidenceRow, 'episodeId' | 'spanStart' | 'spanEnd'>;

/**
 * Deletes memories, their candidates and everything derived from them. Returns the spans in which they were stated,
 * which the caller still has to cut from the episodes.
 */
export async function eraseMemories(erasure: Erasure, memoryIds: string[]): Promise<QuotedSpan[]> {
  const spans: QuotedSpan[][] = [];
  for (const ids of chunks([...new Set(memoryIds)])) spans.push(await eraseChunk(erasure, ids));
  return spans.flat();
}

async function eraseChunk(erasure: Erasure, memoryIds: string[]): Promise<QuotedSpan[]> {
  const { binding } = erasure;
  const records = await readRecords(binding, memoryIds);
  const ids = records.map(({ row }) => row.id);
  if (ids.length === 0) return [];

  const dependents = await dependentsOf(binding, ids);
  const evidence = await inChunks(ids, (chunk) =>
    deleteFrom(binding, 'evidence').where('memoryId', 'in', chunk).returningAll(),
  );
  const candidateIds = [
    ...[...records.flatMap(({ changes }) => changes), ...evidence].flatMap(
      ({ candidateId }) => candidateId ?? [],
    ),
    ...(await candidatesTargeting(binding, ids)),
  ];
  const repeated = await statedSpans(binding, candidateIds);
  await eraseCandidates(erasure, candidateIds);

  await deleteOwnedBy(binding, 'memoryId', ids);
  await removeLinks(binding, ids, linkTypes);
  await addToTotals(binding, negated(await memoryTotals(binding, ids)));
  await inChunks(ids, (chunk) => deleteFrom(binding, 'memories').where('id', 'in', chunk));
  await unlinkEntities(binding, records);
  // The next upkeep reconsiders the remaining sources of an erased insight.
  await forgetUpkeep(binding, [...ids, ...records.flatMap((record) => linkedIds(record, 'derived_from'))]);
  for (const { row, links } of records) {
    erasure.memories.add(row.id);
    for (const { toId } of links) erasure.touched.add(toId);
  }

  await eraseDerived(erasure, dependents);
  for (const change of dependents.flatMap(({ changes }) => changes)) {
    const derivedFrom = JSON.stringify(
      change.derivedFrom.filter(({ memoryId }) => !erasure.memories.has(memoryId)),
    );
    await updateTable(binding, 'changes').set({ derivedFrom }).where('id', '=', change.id).execute();
  }

  const byId = new Map(records.map((record) => [record.row.id, record]));
  const stated = evidence.filter(({ memoryId, changeNumber, role }) => {
    const change = byId.get(memoryId)?.changes.find(({ number }) => number === changeNumber);
    return role !== 'context' && change?.basis !== 'derived';
  });
  return [...stated, ...repeated];
}

export async function dependentsOf(binding: Binding, sourceIds: string[]): Promise<MemoryRecord[]> {
  return readRecords(binding, await derivedFromAny(binding, sourceIds));
}

/**
 * Erases the insights and summaries among `dependents`, even corrected ones, since their history holds the source's
 * words. A memory that only restates the source has its own evidence, and stays.
 */
export async function eraseDerived(erasure: Erasure, dependents: MemoryRecord[]): Promise<void> {
  const derived = dependents.filter(({ changes }) => changes.some(({ basis }) => basis === 'derived'));
  await eraseMemories(
    erasure,
    derived.map(({ row }) => row.id),
  );
}

/** The spans that these candidates stated. An insight's quotes belong to its sources, and are left out. */
function statedSpans(binding: Binding, candidateIds: string[]): Promise<QuotedSpan[]> {
  const { database, subject } = binding;
  return inChunks([...new Set(candidateIds)], (chunk) =>
    database
      .selectFrom('candidateEvidence as span')
      .innerJoin('candidates', (join) => joinOn(join, 'candidates.id', 'span.candidateId'))
      .select(['episodeId', 'spanStart', 'spanEnd'])
      .where('span.subject', '=', subject)
      .where('candidateId', 'in', chunk)
      .where('context', '=', 0)
      .where('producer', '!=', 'upkeep'),
  );
}

export async function eraseCandidates(
  { binding, candidates }: Erasure,
  candidateIds: string[],
): Promise<void> {
  const ids = [...new Set(candidateIds)];
  await deleteOwnedBy(binding, 'candidateId', ids);
  const erased = await inChunks(ids, (chunk) =>
    deleteFrom(binding, 'candidates').where('id', 'in', chunk).returning('id'),
  );
  for (const { id } of erased) candidates.add(id);
}

/** Updates the copy of a memory's statement in the candidates that confirmed it or changed its state. */
export async function redraftCopies(binding: Binding, memoryId: string, draft: Statement): Promise<void> {
  const about = await loadCandidates(binding, await candidatesTargeting(binding, [memoryId]));
  for (const { id, proposal, follows, confirms, derivedFrom } of about) {
    if (confirms === null && hasNewWords({ proposal })) continue;
    await updateTable(binding, 'candidates')
      .set({ content: JSON.stringify({ draft, proposal, follows, confirms, derivedFrom }) })
      .where('id', '=', id)
      .execute();
  }
}
