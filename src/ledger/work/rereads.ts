import type { Candidate, Span } from '../../memory/records/candidate.js';
import { isDrafted } from '../../memory/rules/trust.js';
import { estimateTokens } from '../../memory/text/tokens.js';
import { inChunks } from '../../storage/in-chunks.js';
import type { Binding } from '../binding.js';
import { loadCandidates } from '../candidates.js';
import { memoriesCiting } from '../citations.js';
import { countRows, deleteFrom, joinOn, selectFrom, upsertRows } from '../queries.js';
import { linkedIds, type MemoryRecord, readRecords } from '../records.js';

// The ledger's queries for reading episodes again: by `reread`, or in another attempt at a failed batch.

const EPISODES_PER_PAGE = 200;

/** The placeholders that erasure leaves. A trimmed message may have lost its meaning, so it is not reread. */
const TRIMMED = /\[erased\]|(?:^| )…(?: |$)/;

/** The last episode that an unfinished run of this engine got through. */
export async function readPosition(binding: Binding, engine: string): Promise<string | undefined> {
  const row = await selectFrom(binding, 'rereads').selectAll().executeTakeFirst();
  return row?.engine === engine ? row.lastEpisodeId : undefined;
}

export function savePosition(binding: Binding, engine: string, lastEpisodeId: string): Promise<void> {
  return upsertRows(binding, 'rereads', [], [{ subject: binding.subject, engine, lastEpisodeId }]);
}

export async function clearPosition(binding: Binding): Promise<void> {
  await deleteFrom(binding, 'rereads').execute();
}

export function countEpisodesAfter(binding: Binding, after: string): Promise<number> {
  return countRows(selectFrom(binding, 'episodes').where('id', '>', after));
}

/**
 * The next run of episodes in one scope, up to a number of tokens. `episodeIds` leaves out those that were edited,
 * trimmed or written explicitly, and those that have yet to be read for the first time.
 */
export async function nextToReread(
  binding: Binding,
  after: string,
  tokens: number,
): Promise<{ scope: string; episodeIds: string[]; last: string; passed: number } | undefined> {
  const rows = await selectFrom(binding, 'episodes')
    .select(['id', 'scope', 'text', 'withdrawnAt'])
    .where('id', '>', after)
    .orderBy('id')
    .limit(EPISODES_PER_PAGE)
    .execute();
  const [first] = rows;
  if (!first) return undefined;
  let room = tokens;
  const end = rows.findIndex(({ scope, text }, index) => {
    room -= estimateTokens(text);
    return index > 0 && (room < 0 || scope !== first.scope);
  });
  const run = end < 0 ? rows : rows.slice(0, end);
  const ids = run.map(({ id }) => id);

  const queued = await selectFrom(binding, 'pendingEpisodes')
    .select('episodeId')
    .where('episodeId', 'in', ids)
    .execute();
  const explicit = (await citingCandidates(binding, ids)).filter((quote) => !isDrafted(quote));
  const skipped = new Set([...queued, ...explicit].map(({ episodeId }) => episodeId));
  return {
    scope: first.scope,
    episodeIds: run
      .filter(({ id, text, withdrawnAt }) => !skipped.has(id) && withdrawnAt === null && !TRIMMED.test(text))
      .map(({ id }) => id),
    last: ids.at(-1) as string,
    passed: run.length,
  };
}

export interface EarlierReading {
  /** The active memories that an engine made from these episodes, and that nobody has touched since. */
  extracted: MemoryRecord[];
  /** Spans that a person or an agent has written or reviewed, or that await a decision. They are not reread. */
  settled: Span[];
}

export async function readEarlierReading(binding: Binding, episodeIds: string[]): Promise<EarlierReading> {
  const records = (await readRecords(binding, await memoriesCiting(binding, episodeIds))).filter(
    ({ head }) => head.basis !== 'derived',
  );
  const candidateIds = records.flatMap(({ changes, citations }) =>
    [...changes, ...citations].flatMap(({ candidateId }) => candidateId ?? []),
  );
  const automatic = await inChunks([...new Set(candidateIds)], (ids) =>
    selectFrom(binding, 'candidates')
      .innerJoin('resolutions', (join) => joinOn(join, 'resolutions.candidateId', 'candidates.id'))
      .select('candidates.id')
      .where('candidates.id', 'in', ids)
      .where('producer', '=', 'extractor')
      .where('decider', '!=', 'person'),
  );
  const signals = await inChunks(
    records.map(({ row }) => row.id),
    (ids) => selectFrom(binding, 'signals').select('memoryId').where('memoryId', 'in', ids),
  );
  const [isAutomatic, signalled] = [
    new Set<string | null>(automatic.map(({ id }) => id)),
    new Set(signals.map(({ memoryId }) => memoryId)),
  ];
  const citing = await citingCandidates(binding, episodeIds);
  const stagedScopes = new Map(citing.map(({ candidateId, scope }) => [candidateId, scope]));
  const isUntouched = (record: MemoryRecord): boolean =>
    [...record.changes, ...record.citations].every(({ candidateId }) => isAutomatic.has(candidateId)) &&
    record.citations.every(
      ({ candidateId }) => (stagedScopes.get(candidateId) ?? record.row.scope) === record.row.scope,
    ) &&
    !signalled.has(record.row.id) &&
    linkedIds(record, 'distinct').length === 0;

  const touched = records
    .filter((record) => !isUntouched(record))
    .flatMap(({ citations }) => citations.filter(({ role }) => role !== 'context'));
  const reviewed = citing.filter(
    ({ decider, context }) => !context && (decider === null || decider === 'person'),
  );
  return {
    extracted: records.filter((record) => record.head.state === 'active' && isUntouched(record)),
    settled: [...touched, ...reviewed].map(({ episodeId, spanStart, spanEnd }) => ({
      episodeId,
      start: spanStart,
      end: spanEnd,
    })),
  };
}

/** What failed attempts have staged from those of these episodes that are still queued, whatever became of it. */
export async function stagedByEarlierAttempts(binding: Binding, episodeIds: string[]): Promise<Candidate[]> {
  const quotes = (await citingCandidates(binding, episodeIds)).filter(
    ({ producer, context }) => producer === 'extractor' && !context,
  );
  const queued = await inChunks([...new Set(quotes.map(({ episodeId }) => episodeId))], (ids) =>
    selectFrom(binding, 'pendingEpisodes').select('episodeId').where('episodeId', 'in', ids),
  );
  const queuedIds = new Set(queued.map(({ episodeId }) => episodeId));
  const ids = quotes
    .filter(({ episodeId }) => queuedIds.has(episodeId))
    .map(({ candidateId }) => candidateId);
  return loadCandidates(binding, [...new Set(ids)]);
}

/** Every quote that a candidate took from these episodes. `decider` is null while it waits. */
function citingCandidates({ database, subject }: Binding, episodeIds: string[]) {
  return inChunks(episodeIds, (ids) =>
    database
      .selectFrom('candidateEvidence as quote')
      .innerJoin('candidates', (join) => joinOn(join, 'candidates.id', 'quote.candidateId'))
      .leftJoin('resolutions', (join) => joinOn(join, 'resolutions.candidateId', 'quote.candidateId'))
      .select([
        'quote.candidateId',
        'episodeId',
        'spanStart',
        'spanEnd',
        'context',
        'producer',
        'scope',
        'decider',
      ])
      .where('quote.subject', '=', subject)
      .where('episodeId', 'in', ids),
  );
}
