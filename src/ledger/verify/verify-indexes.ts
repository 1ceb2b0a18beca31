import { analyseEpisode, analyseMemory } from '../../storage/search/entry.js';
import { misindexedIds } from '../../storage/search/verify-blocks.js';
import type { EpisodeMetadataRow } from '../../storage/tables.js';
import { type IndexColumns, indexOf } from '../apply/index-of.js';
import { type Binding, nowMs } from '../binding.js';
import { metadataRowsOf } from '../episodes/add-episodes.js';
import { loadEpisodeRows } from '../episodes/read-episodes.js';
import { pages, rowsOf } from '../pages.js';
import { readRecords } from '../records/read-records.js';
import { storedTargetsOf } from '../staging/targets.js';
import { countAfresh, negated, summed } from '../totals.js';
import { UnitOfWork } from '../unit-of-work.js';
import type { Faults } from './fault.js';
import { brokenReferences, type Reference } from './references.js';

const REFERENCES: Reference[] = [
  ['memories.id', 'searchItems.id', "memory that can't be found"],
  ['searchVectors.id', 'searchItems.id', 'vector of a missing text'],
  ['searchBlocks.kind', 'searchShelves.kind', 'search index with no version'],
  ['episodeMetadata.episodeId', 'episodes.id', 'metadata of a missing episode'],
  ['candidateTargets.candidateId', 'candidates.id', 'target of a missing candidate'],
  ['prominence.memoryId', 'memories.id', 'rank of a missing memory'],
];

/** Whatever is derived equals what the records would give now. */
export async function* verifyIndexes(binding: Binding): Faults {
  yield* brokenReferences(binding, REFERENCES);
  yield* verifyEpisodes(binding);
  yield* verifyMemories(binding);
  yield* verifyTargets(binding);
  yield* verifySearch(binding);
  yield* verifyTotals(binding);
}

async function* verifyTotals(binding: Binding): Faults {
  const stored = await binding.database
    .selectFrom('totals')
    .selectAll()
    .where('subject', '=', binding.subject)
    .execute();
  for (const { counted } of summed([...negated(stored), ...(await countAfresh(binding))]))
    yield { problem: 'wrong total', id: counted };
}

async function* verifyEpisodes(binding: Binding): Faults {
  const spelled = (rows: EpisodeMetadataRow[]): string =>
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
      if (spelled(metadata(episode)) !== spelled(metadataRowsOf(episode)))
        yield { problem: 'episode with wrongly indexed metadata', id };
    }
  }
}

async function* verifyMemories(binding: Binding): Faults {
  const now = nowMs(binding);
  // A value whose successor was announced ahead of time runs out with no write.
  const today = (index: IndexColumns): IndexColumns => ({
    ...index,
    currentUntil: Math.max(index.currentUntil, now),
  });
  for await (const page of pages(binding, 'memories', 'id')) {
    const unit = new UnitOfWork(binding);
    const ranks = await rowsOf(binding, page, 'prominence', 'memoryId');
    for (const record of await readRecords(
      binding,
      page.map(({ id }) => id),
      { now },
    )) {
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
    (await loadEpisodeRows(binding, ids))
      .filter(({ withdrawnAt }) => withdrawnAt === null)
      .map(analyseEpisode),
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
