import type { Binding } from '../binding.js';
import { pages, rowsOf } from '../pages.js';
import type { LedgerRecord } from './records.js';

/** Every record of a subject, each after those that it rests on. Read it from a snapshot. */
export async function* readSubject(binding: Binding): AsyncGenerator<LedgerRecord> {
  for await (const page of pages(binding, 'erasureMarkers', 'marker')) {
    for (const { marker } of page) yield { type: 'marker', marker };
  }
  for await (const page of pages(binding, 'conversations', 'key')) {
    for (const row of page) yield { type: 'conversation', ...row };
  }
  for await (const page of pages(binding, 'predicates', 'name')) {
    for (const row of page) yield { type: 'predicate', ...row };
  }
  yield* readEpisodes(binding);
  yield* readEntities(binding);
  yield* readMemories(binding);
  yield* readCandidates(binding);
  const usage = binding.database.selectFrom('modelUsage').selectAll().where('subject', '=', binding.subject);
  for (const row of await usage.orderBy('day').orderBy('model').orderBy('purpose').execute())
    yield { type: 'usage', ...row };
}

/** How many records `readSubject` gives. */
export async function countRecords(binding: Binding): Promise<number> {
  const tables = [
    'erasureMarkers',
    'conversations',
    'predicates',
    'episodes',
    'entities',
    'memories',
    'candidates',
    'modelUsage',
  ] as const;
  let total = 0;
  for (const table of tables) {
    const counted = binding.database
      .selectFrom(table)
      .select((rows) => rows.fn.countAll<number>().as('count'));
    total += Number((await counted.where('subject', '=', binding.subject).executeTakeFirstOrThrow()).count);
  }
  return total;
}

async function* readEpisodes(binding: Binding): AsyncGenerator<LedgerRecord> {
  for await (const page of pages(binding, 'episodes', 'id')) {
    const pending = await rowsOf(binding, page, 'pendingEpisodes', 'episodeId');
    for (const row of page) yield { type: 'episode', ...row, pending: pending(row).length > 0 };
  }
}

async function* readEntities(binding: Binding): AsyncGenerator<LedgerRecord> {
  for await (const page of pages(binding, 'entities', 'id')) {
    const names = await rowsOf(binding, page, 'entityNames', 'entityId', 'key');
    for (const row of page) yield { ...row, type: 'entity', entityType: row.type, names: names(row) };
  }
}

async function* readMemories(binding: Binding): AsyncGenerator<LedgerRecord> {
  for await (const page of pages(binding, 'memories', 'id')) {
    const changes = await rowsOf(binding, page, 'changes', 'memoryId', 'number');
    const evidence = await rowsOf(
      binding,
      page,
      'evidence',
      'memoryId',
      'episodeId',
      'spanStart',
      'changeNumber',
    );
    const signals = await rowsOf(binding, page, 'signals', 'memoryId', 'id');
    const links = await rowsOf(binding, page, 'links', 'fromId', 'type', 'toId');
    const mentions = await rowsOf(binding, page, 'mentions', 'memoryId', 'entityId');
    for (const row of page) {
      yield {
        type: 'memory',
        id: row.id,
        scope: row.scope,
        changes: changes(row),
        evidence: evidence(row),
        signals: signals(row),
        links: links(row),
        entityIds: mentions(row).map(({ entityId }) => entityId),
      };
    }
  }
}

async function* readCandidates(binding: Binding): AsyncGenerator<LedgerRecord> {
  for await (const page of pages(binding, 'candidates', 'id')) {
    const evidence = await rowsOf(binding, page, 'candidateEvidence', 'candidateId', 'ordinal');
    const waiting = await rowsOf(binding, page, 'pendingCandidates', 'candidateId');
    const resolutions = await rowsOf(binding, page, 'resolutions', 'candidateId');
    for (const row of page) {
      const decided = { waiting: waiting(row)[0] ?? null, resolution: resolutions(row)[0] ?? null };
      yield { type: 'candidate', ...row, evidence: evidence(row), ...decided };
    }
  }
}
