import { sql } from 'kysely';
import { idsOf } from '../memory/collections.js';
import type { Receipt } from '../memory/records/candidate.js';
import { statementSchema } from '../memory/records/statement.js';
import { type Area, areas, type Finding } from '../memory/reports/status.js';
import { analyseEpisodes, analyseMemory } from '../storage/search/entry.js';
import { misindexedIds } from '../storage/search/stored-blocks.js';
import { readSnapshot } from '../storage/snapshot.js';
import type { EpisodeMetadataRow } from '../storage/tables.js';
import { asOwner, type Binding, nowMs } from './binding.js';
import { storedTargetsOf } from './candidates.js';
import { metadataRowsOf } from './episodes/add-episodes.js';
import { loadEpisodeRows } from './episodes/read-episodes.js';
import { type IndexColumns, indexOf } from './memory-index.js';
import { type Column, pages, rowsOf } from './paging.js';
import type { Table } from './queries.js';
import { selectFrom } from './queries.js';
import { readRecords } from './records.js';
import { negated, recountAll, summed } from './totals.js';
import { UnitOfWork } from './unit-of-work.js';
import { listFailedBatches } from './work/batches.js';
import { isLeased } from './work/lease.js';
import { nextDue } from './work/queue.js';

const VERIFIERS: Record<Area, (binding: Binding) => Faults> = {
  chains: verifyChains,
  evidence: verifyEvidence,
  indexes: verifyIndexes,
  work: verifyWork,
};

const EXAMPLES_KEPT = 3;

/** Verifies a snapshot of a subject, so that writers can continue meanwhile. */
export function verifySubject(binding: Binding): Promise<(Finding & { area: Area })[]> {
  return readSnapshot(binding.storage, async (database) => {
    const { subject } = binding;
    const findings = new Map<string, Finding & { area: Area }>();
    for (const area of areas) {
      for await (const { problem, id } of catchingCorruptRows(
        VERIFIERS[area](asOwner({ ...binding, database })),
        subject,
      )) {
        const finding = findings.get(area + problem) ?? { area, subject, problem, count: 0, examples: [] };
        findings.set(area + problem, finding);
        if (++finding.count <= EXAMPLES_KEPT) finding.examples.push(id);
      }
    }
    return [...findings.values()];
  });
}

/** Reports broken JSON or a blob of the wrong length as a fault. It ends this area's check, but not the others. */
async function* catchingCorruptRows(faults: Faults, subject: string): Faults {
  try {
    yield* faults;
  } catch (error) {
    if (!(error instanceof SyntaxError || error instanceof RangeError)) throw error;
    yield { problem: "row that can't be decoded", id: subject };
  }
}

/** One record that breaks a rule. `problem` is a noun phrase that is printed after a count, and has no user text. */
interface Fault {
  problem: string;
  id: string;
}

type Faults = AsyncGenerator<Fault>;

type ColumnRef = { [Name in Table]: `${Name}.${Column<Name>}` }[Table];

/** Each value of the first column must be in the second, unless it is null or empty. */
type Reference = readonly [from: ColumnRef, to: ColumnRef, problem: string];

/** Checks referential integrity. The tables have no foreign keys, because those would slow every write. */
async function* brokenReferences({ database, subject }: Binding, references: Reference[]): Faults {
  for (const [from, to, problem] of references) {
    const tableOf = (place: ColumnRef) => sql.table(place.slice(0, place.indexOf('.')));
    const broken = sql<{ id: string }>`
      select distinct ${sql.ref(from)} as id from ${tableOf(from)}
      where subject = ${subject} and ${sql.ref(from)} != ''
        and not exists (select 1 from ${tableOf(to)} where subject = ${subject} and ${sql.ref(to)} = ${sql.ref(from)})`;
    for (const { id } of (await broken.execute(database)).rows) yield { problem, id };
  }
}

const CHAIN_REFERENCES: Reference[] = [
  ['memories.id', 'changes.memoryId', 'memory with no change'],
  ['changes.memoryId', 'memories.id', 'change of a missing memory'],
  ['changes.candidateId', 'resolutions.candidateId', 'change without a decision'],
  ['resolutions.candidateId', 'candidates.id', 'decision on a missing candidate'],
  ['pendingCandidates.candidateId', 'candidates.id', 'missing candidate that waits'],
  ['links.fromId', 'memories.id', 'link from a missing memory'],
  ['links.toId', 'memories.id', 'link to a missing memory'],
  ['signals.memoryId', 'memories.id', 'signal on a missing memory'],
  ['mentions.memoryId', 'memories.id', 'mention by a missing memory'],
  ['mentions.entityId', 'entities.id', 'mention of a missing entity'],
  ['entityNames.entityId', 'entities.id', 'name of a missing entity'],
];

/**
 * Checks that every memory is a valid sequence of changes, and that every decision was written completely and only
 * once.
 */
async function* verifyChains(binding: Binding): Faults {
  yield* brokenReferences(binding, CHAIN_REFERENCES);
  yield* verifyChanges(binding);
  yield* verifyDecisions(binding);
}

/** Erasure may take changes out of a chain, so a gap in their numbers is no fault. */
async function* verifyChanges(binding: Binding): Faults {
  for await (const page of pages(binding, 'memories', 'id')) {
    const changesOf = await rowsOf(binding, page, 'changes', 'memoryId', 'number');
    for (const changes of page.map(changesOf)) {
      for (const [index, { id, statement }] of changes.entries()) {
        if (changes[index - 1]?.state === 'retracted') yield { problem: 'change after a retraction', id };
        if (!statementSchema.safeParse(JSON.parse(statement)).success)
          yield { problem: 'invalid statement', id };
      }
    }
  }
}

async function* verifyDecisions(binding: Binding): Faults {
  for await (const page of pages(binding, 'candidates', 'id')) {
    const waiting = await rowsOf(binding, page, 'pendingCandidates', 'candidateId');
    const resolutions = await rowsOf(binding, page, 'resolutions', 'candidateId');
    for (const candidate of page) {
      const states = waiting(candidate).length + resolutions(candidate).length;
      if (states === 0) yield { problem: 'candidate that is neither waiting nor decided', id: candidate.id };
      if (states > 1) yield { problem: 'decided candidate that still waits', id: candidate.id };
    }

    const written = page
      .flatMap(resolutions)
      .map(({ receipt }): Receipt => JSON.parse(receipt))
      .filter(({ action }) => action === 'applied')
      .flatMap(({ candidateId, affected }) =>
        affected.map(({ changeId }) => ({ id: changeId, candidateId })),
      );
    if (written.length === 0) continue;
    const changes = await rowsOf(binding, written, 'changes', 'id');
    for (const change of written) {
      if (changes(change).length === 0)
        yield { problem: 'decision without its change', id: change.candidateId };
    }
  }

  const twice = await selectFrom(binding, 'changes')
    .select('candidateId')
    .where('candidateId', 'is not', null)
    .groupBy('candidateId')
    .having(({ fn }) => fn.count('memoryId').distinct(), '>', 1)
    .$narrowType<{ candidateId: string }>()
    .execute();
  for (const { candidateId } of twice) yield { problem: 'candidate that was applied twice', id: candidateId };
}

const EVIDENCE_REFERENCES: Reference[] = [
  ['memories.id', 'evidence.memoryId', 'memory with no evidence'],
  ['evidence.memoryId', 'memories.id', 'evidence for a missing memory'],
  ['evidence.episodeId', 'episodes.id', 'missing episode that a memory cites'],
  ['candidateEvidence.candidateId', 'candidates.id', 'evidence for a missing candidate'],
  ['candidateEvidence.episodeId', 'episodes.id', 'missing episode that a candidate cites'],
];

/** Checks that every memory has evidence, and that every quote matches its episode's text. */
async function* verifyEvidence(binding: Binding): Faults {
  yield* brokenReferences(binding, EVIDENCE_REFERENCES);
  for await (const page of pages(binding, 'episodes', 'id')) {
    const ofMemories = await rowsOf(binding, page, 'evidence', 'episodeId');
    const ofCandidates = await rowsOf(binding, page, 'candidateEvidence', 'episodeId');
    for (const episode of page) {
      const spans = [...ofMemories(episode), ...ofCandidates(episode)];
      if (spans.some(({ spanStart, spanEnd, quote }) => episode.text.slice(spanStart, spanEnd) !== quote)) {
        yield { problem: 'episode that is misquoted', id: episode.id };
      }
    }
  }
}

const INDEX_REFERENCES: Reference[] = [
  ['memories.id', 'searchItems.id', "memory that can't be found"],
  ['searchVectors.id', 'searchItems.id', 'vector of a missing text'],
  ['searchBlocks.kind', 'searchShelves.kind', 'search index with no version'],
  ['episodeMetadata.episodeId', 'episodes.id', 'metadata of a missing episode'],
  ['candidateTargets.candidateId', 'candidates.id', 'target of a missing candidate'],
  ['prominence.memoryId', 'memories.id', 'rank of a missing memory'],
];

/** Checks that the derived data matches what the records would give now. */
async function* verifyIndexes(binding: Binding): Faults {
  yield* brokenReferences(binding, INDEX_REFERENCES);
  yield* verifyEpisodes(binding);
  yield* verifyMemories(binding);
  yield* verifyTargets(binding);
  yield* verifySearch(binding);
  yield* verifyTotals(binding);
}

async function* verifyTotals(binding: Binding): Faults {
  const stored = await selectFrom(binding, 'totals').selectAll().execute();
  for (const { counted } of summed([...negated(stored), ...(await recountAll(binding))]))
    yield { problem: 'wrong total', id: counted };
}

async function* verifyEpisodes(binding: Binding): Faults {
  const serialise = (rows: EpisodeMetadataRow[]): string =>
    rows
      .map(({ key, value }) => value + key)
      .sort()
      .join();
  for await (const page of pages(binding, 'episodes', 'id')) {
    const items = await rowsOf(binding, page, 'searchItems', 'id');
    const metadata = await rowsOf(binding, page, 'episodeMetadata', 'episodeId');
    for (const episode of page) {
      const { id, withdrawnAt } = episode;
      if (withdrawnAt === null && items(episode).length === 0)
        yield { problem: "episode that can't be found", id };
      if (serialise(metadata(episode)) !== serialise(metadataRowsOf(episode)))
        yield { problem: 'episode with wrongly indexed metadata', id };
    }
  }
}

async function* verifyMemories(binding: Binding): Faults {
  const now = nowMs(binding);
  // A memory with an announced successor expires without a write, so all past expiry times count as equal.
  const today = (index: IndexColumns): IndexColumns => ({
    ...index,
    currentUntil: Math.max(index.currentUntil, now),
  });
  for await (const page of pages(binding, 'memories', 'id')) {
    const unit = new UnitOfWork(binding);
    const ranks = await rowsOf(binding, page, 'prominence', 'memoryId');
    for (const record of await readRecords(binding, idsOf(page), { now })) {
      const { row } = record;
      const stored = today(row);
      const expected = Object.entries(today(await indexOf(unit, record)));
      const isRanked = ranks(row).length > 0;
      if (
        isRanked !== row.currentUntil > 0 ||
        expected.some(([column, value]) => stored[column as keyof IndexColumns] !== value)
      ) {
        yield { problem: 'memory whose standing is out of date', id: row.id };
      }
    }
  }
}

async function* verifyTargets(binding: Binding): Faults {
  for await (const page of pages(binding, 'candidates', 'id')) {
    const resolutions = await rowsOf(binding, page, 'resolutions', 'candidateId');
    const targets = await rowsOf(binding, page, 'candidateTargets', 'candidateId', 'memoryId');
    for (const row of page) {
      const indexed = targets(row).map(({ memoryId }) => memoryId);
      if (indexed.join() !== storedTargetsOf(row, resolutions(row)[0]).sort().join())
        yield { problem: 'candidate with wrongly indexed targets', id: row.id };
    }
  }
}

async function* verifySearch(binding: Binding): Faults {
  const { database, subject } = binding;
  const episodes = misindexedIds({ database, subject, kind: 'episode' }, async (ids) =>
    analyseEpisodes((await loadEpisodeRows(binding, ids)).filter(({ withdrawnAt }) => withdrawnAt === null)),
  );
  const memories = misindexedIds({ database, subject, kind: 'memory' }, async (ids) =>
    (await readRecords(binding, ids)).map(({ row, head }) =>
      analyseMemory({ ...row, claim: head.statement.claim }),
    ),
  );
  for (const ids of [episodes, memories]) {
    for await (const id of ids) yield { problem: 'text in a faulty block of the search index', id };
  }
}

/** Unleased work that has been due for this long suggests that no worker is running. */
const OVERDUE_MS = 3_600_000;

/** Checks that the queue has no missing, failed or overdue work. */
async function* verifyWork(binding: Binding): Faults {
  const { subject } = binding;
  yield* brokenReferences(binding, [
    ['pendingEpisodes.episodeId', 'episodes.id', 'missing episode in the queue'],
    ['pendingEpisodes.batchId', 'batches.id', 'missing batch with queued episodes'],
  ]);
  for (const { id, parked, attempts, error } of await listFailedBatches(binding)) {
    yield {
      problem: `batch that ${parked ? 'is parked' : 'will be retried'} after attempt ${attempts}: ${error}`,
      id,
    };
  }

  const work = await selectFrom(binding, 'work').selectAll().executeTakeFirst();
  if ((await isLeased(binding)) || (await nextDue(binding)) === null) return;
  const dueAt = work?.dueAt ?? null;
  if (dueAt === null) yield { problem: 'queue that no worker knows of', id: subject };
  else if (dueAt < nowMs(binding) - OVERDUE_MS)
    yield { problem: 'queue that has waited over an hour', id: subject };
}
