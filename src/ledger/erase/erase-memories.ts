import type { Statement } from '../../memory/records/statement.js';
import { linkTypes } from '../../memory/vocabulary.js';
import { chunks, inChunks } from '../../storage/in-chunks.js';
import type { CandidateEvidenceRow, EpisodeRow } from '../../storage/tables.js';
import type { Binding } from '../binding.js';
import { candidatesTargeting, loadCandidates } from '../candidates.js';
import { removeLinks } from '../links.js';
import { derivedFromAny } from '../memory-index.js';
import { unlinkEntities } from '../mentions.js';
import { linkedIds, type MemoryRecord, readRecords } from '../records.js';
import { readSuccession, type Succession } from '../rivals.js';
import { addToTotals, memoryTotals, negated } from '../totals.js';
import { UnitOfWork } from '../unit-of-work.js';
import { forgetUpkeep } from '../work/upkeep-marks.js';
import { deleteOwnedBy } from './erasable-tables.js';

/** Words that were erased, and where they stood. */
export type ErasedText = Pick<EpisodeRow, 'conversation' | 'position' | 'text'>;

/** What an erasure has reached so far. */
export interface Sweep {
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
  /** Memories that remain under other words. */
  readonly reworded: Set<string>;
  /** As it was before anything went. */
  readonly succession: Succession;
}

export function beginSweep(binding: Binding, reach: string): Sweep {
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

/** Call it before these memories lose any evidence. */
export async function noteSuccession({ binding, succession }: Sweep, memoryIds: string[]): Promise<void> {
  for (const [id, successor] of await readSuccession(new UnitOfWork(binding), memoryIds)) {
    if (!succession.has(id)) succession.set(id, successor);
  }
}

export type QuotedSpan = Pick<CandidateEvidenceRow, 'episodeId' | 'spanStart' | 'spanEnd'>;

/**
 * Deletes memories, with their candidates and all that was derived from them.
 * Gives the spans in which they were stated, which are still in the episodes.
 */
export async function eraseMemories(sweep: Sweep, memoryIds: string[]): Promise<QuotedSpan[]> {
  const spans: QuotedSpan[][] = [];
  for (const ids of chunks([...new Set(memoryIds)])) spans.push(await eraseChunk(sweep, ids));
  return spans.flat();
}

async function eraseChunk(sweep: Sweep, memoryIds: string[]): Promise<QuotedSpan[]> {
  const { binding } = sweep;
  const { database, subject } = binding;
  const records = await readRecords(binding, memoryIds);
  const ids = records.map(({ row }) => row.id);
  if (ids.length === 0) return [];

  const dependents = await dependentsOf(binding, ids);
  const evidence = await inChunks(ids, (chunk) =>
    database
      .deleteFrom('evidence')
      .where('subject', '=', subject)
      .where('memoryId', 'in', chunk)
      .returningAll(),
  );
  const candidateIds = [
    ...[...records.flatMap(({ changes }) => changes), ...evidence].flatMap(
      ({ candidateId }) => candidateId ?? [],
    ),
    ...(await candidatesTargeting(binding, ids)),
  ];
  const repeated = await statedSpans(sweep, candidateIds);
  await eraseCandidates(sweep, candidateIds);

  await deleteOwnedBy(binding, 'memoryId', ids);
  await removeLinks(binding, ids, linkTypes);
  await addToTotals(binding, negated(await memoryTotals(binding, ids)));
  await inChunks(ids, (chunk) =>
    database.deleteFrom('memories').where('subject', '=', subject).where('id', 'in', chunk),
  );
  await unlinkEntities(binding, records);
  // What remains of an erased insight's sources is looked at afresh.
  await forgetUpkeep(binding, [...ids, ...records.flatMap((record) => linkedIds(record, 'derived_from'))]);
  for (const { row, links } of records) {
    sweep.memories.add(row.id);
    for (const { toId } of links) sweep.touched.add(toId);
  }

  await eraseDerived(sweep, dependents);
  for (const change of dependents.flatMap(({ changes }) => changes)) {
    const derivedFrom = JSON.stringify(
      change.derivedFrom.filter(({ memoryId }) => !sweep.memories.has(memoryId)),
    );
    await database
      .updateTable('changes')
      .set({ derivedFrom })
      .where('subject', '=', subject)
      .where('id', '=', change.id)
      .execute();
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
 * An insight or a summary goes with its source, even once corrected, since its history holds the source's words.
 * A memory that merely restates the source has evidence of its own.
 */
export async function eraseDerived(sweep: Sweep, dependents: MemoryRecord[]): Promise<void> {
  const derived = dependents.filter(({ changes }) => changes.some(({ basis }) => basis === 'derived'));
  await eraseMemories(
    sweep,
    derived.map(({ row }) => row.id),
  );
}

/** The spans that these candidates stated. An insight's quotes belong to its sources, and are left out. */
function statedSpans(
  { binding: { database, subject } }: Sweep,
  candidateIds: string[],
): Promise<QuotedSpan[]> {
  return inChunks([...new Set(candidateIds)], (chunk) =>
    database
      .selectFrom('candidateEvidence as span')
      .innerJoin('candidates', (join) =>
        join.onRef('candidates.subject', '=', 'span.subject').onRef('candidates.id', '=', 'span.candidateId'),
      )
      .select(['episodeId', 'spanStart', 'spanEnd'])
      .where('span.subject', '=', subject)
      .where('candidateId', 'in', chunk)
      .where('context', '=', 0)
      .where('producer', '!=', 'upkeep'),
  );
}

export async function eraseCandidates({ binding, candidates }: Sweep, candidateIds: string[]): Promise<void> {
  const { database, subject } = binding;
  const ids = [...new Set(candidateIds)];
  await deleteOwnedBy(binding, 'candidateId', ids);
  const erased = await inChunks(ids, (chunk) =>
    database.deleteFrom('candidates').where('subject', '=', subject).where('id', 'in', chunk).returning('id'),
  );
  for (const { id } of erased) candidates.add(id);
}

/** Candidates that only confirm a memory or change its state carry a copy of its words, which must follow it. */
export async function redraftCopies(binding: Binding, memoryId: string, draft: Statement): Promise<void> {
  const about = await loadCandidates(binding, await candidatesTargeting(binding, [memoryId]));
  for (const { id, proposal, follows, confirms, derivedFrom } of about) {
    if (confirms === null && (proposal?.intent ?? 'revise') === 'revise') continue;
    await binding.database
      .updateTable('candidates')
      .set({ content: JSON.stringify({ draft, proposal, follows, confirms, derivedFrom }) })
      .where('subject', '=', binding.subject)
      .where('id', '=', id)
      .execute();
  }
}
