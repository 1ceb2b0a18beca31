import type { Expression, SelectQueryBuilder, SqlBool } from 'kysely';
import { groupBy } from '../memory/collections.js';
import { SedimentError } from '../memory/errors.js';
import type { Candidate, Receipt } from '../memory/records/candidate.js';
import type { Episode } from '../memory/records/episode.js';
import { toIso } from '../memory/time.js';
import type { Database } from '../storage/dialect.js';
import { inChunks } from '../storage/in-chunks.js';
import type { CandidateRow, PendingCandidateRow, ResolutionRow, Tables } from '../storage/tables.js';
import { type Binding, canSee, visibleScopes } from './binding.js';
import { SOURCE_COLUMNS, toEvidence } from './citations.js';

/** The candidates that the binding may see, in the order of `ids`. */
export async function loadCandidates(binding: Binding, ids: string[]): Promise<Candidate[]> {
  const { database, subject } = binding;
  const rows = await inChunks(ids, (chunk) =>
    database
      .selectFrom('candidates')
      .leftJoin('pendingCandidates as pending', (join) =>
        join
          .onRef('pending.subject', '=', 'candidates.subject')
          .onRef('pending.candidateId', '=', 'candidates.id'),
      )
      .selectAll('candidates')
      .select(['pending.status', 'pending.reason'])
      .where('candidates.subject', '=', subject)
      .where('candidates.id', 'in', chunk),
  );
  const spans = await inChunks(ids, (chunk) =>
    database
      .selectFrom('candidateEvidence as span')
      .innerJoin('episodes', (join) =>
        join.onRef('episodes.subject', '=', 'span.subject').onRef('episodes.id', '=', 'span.episodeId'),
      )
      .selectAll('span')
      .select(SOURCE_COLUMNS)
      .where('span.subject', '=', subject)
      .where('span.candidateId', 'in', chunk),
  );
  const spansOf = groupBy(
    spans.sort((a, b) => a.ordinal - b.ordinal),
    ({ candidateId }) => candidateId,
  );
  const byId = new Map(rows.filter(({ scope }) => canSee(binding, scope)).map((row) => [row.id, row]));

  return ids.flatMap((id): Candidate[] => {
    const row = byId.get(id);
    if (!row) return [];
    const content: Pick<
      Candidate,
      'draft' | 'proposal' | 'follows' | 'confirms' | 'refines' | 'derivedFrom'
    > = JSON.parse(row.content);
    const evidence = (spansOf.get(id) ?? []).map((span) => toEvidence(span, span.context === 1));
    const { scope, producer, status, reason, createdAt } = row;
    return [
      {
        id,
        scope,
        producer,
        ...content,
        evidence,
        status: status ?? 'resolved',
        holdReason: reason,
        createdAt: toIso(createdAt),
      },
    ];
  });
}

export async function requireCandidate(binding: Binding, id: string): Promise<Candidate> {
  const [candidate] = await loadCandidates(binding, [id]);
  if (candidate) return candidate;
  throw noSuchCandidate(id);
}

export function noSuchCandidate(id: string): SedimentError {
  return new SedimentError('not_found', `There is no candidate ${JSON.stringify(id)}.`);
}

/** Ids of candidates that have no resolution, oldest first. */
export async function waitingCandidateIds(
  binding: Binding,
  filter: { statuses: PendingCandidateRow['status'][]; limit: number; after?: string },
): Promise<string[]> {
  const scopes = visibleScopes(binding);
  let query = binding.database
    .selectFrom('pendingCandidates as pending')
    .innerJoin('candidates', (join) =>
      join
        .onRef('candidates.subject', '=', 'pending.subject')
        .onRef('candidates.id', '=', 'pending.candidateId'),
    )
    .select('pending.candidateId')
    .where('pending.subject', '=', binding.subject)
    .where('pending.status', 'in', filter.statuses)
    .where('pending.candidateId', '>', filter.after ?? '');
  if (scopes) query = query.where('candidates.scope', 'in', scopes);
  const rows = await query.orderBy('pending.candidateId').limit(filter.limit).execute();
  return rows.map(({ candidateId }) => candidateId);
}

export async function readReceipt(
  { database, subject }: Binding,
  candidateId: string,
): Promise<Receipt | undefined> {
  const row = await database
    .selectFrom('resolutions')
    .select('receipt')
    .where('subject', '=', subject)
    .where('candidateId', '=', candidateId)
    .executeTakeFirst();
  return row && JSON.parse(row.receipt);
}

/** The memories that a candidate would change, repeats or builds on. It may hold their words, so it goes with them. */
export function targetsOf(
  {
    producer,
    proposal,
    confirms,
    refines,
    derivedFrom,
  }: Pick<Candidate, 'producer' | 'proposal' | 'confirms' | 'refines' | 'derivedFrom'>,
  affected: Receipt['affected'] = [],
): string[] {
  const refs = [
    ...(proposal ? [proposal] : []),
    ...(producer === 'upkeep' ? derivedFrom : []),
    ...affected.filter(({ operation }) => operation === 'reference'),
  ];
  return [...new Set([...refs.map(({ memoryId }) => memoryId), ...[confirms ?? [], refines ?? []].flat()])];
}

export function storedTargetsOf(
  { producer, content }: Pick<CandidateRow, 'producer' | 'content'>,
  resolution: Pick<ResolutionRow, 'receipt'> | null | undefined,
): string[] {
  return targetsOf(
    { ...JSON.parse(content), producer },
    resolution ? JSON.parse(resolution.receipt).affected : [],
  );
}

export async function saveTargets(
  { database, subject }: Binding,
  candidateId: string,
  memoryIds: string[],
): Promise<void> {
  await inChunks(memoryIds, (ids) =>
    database
      .insertInto('candidateTargets')
      .values(ids.map((memoryId) => ({ subject, candidateId, memoryId })))
      .onConflict((conflict) => conflict.doNothing()),
  );
}

export async function candidatesTargeting(
  { database, subject }: Binding,
  memoryIds: string[],
): Promise<string[]> {
  const rows = await inChunks(memoryIds, (ids) =>
    database
      .selectFrom('candidateTargets')
      .select('candidateId')
      .where('subject', '=', subject)
      .where('memoryId', 'in', ids),
  );
  return [...new Set(rows.map(({ candidateId }) => candidateId))];
}

const REFUSALS: Receipt['action'][] = ['discarded', 'invalid'];

interface AgentWrite {
  episodeId: string;
  /** Null while the candidate waits. */
  receipt: string | null;
}

/** The candidates that agents wrote explicitly. `quoting` picks them by `span.episodeId`. */
export function agentWrites(
  database: Database,
  subject: string,
  quoting: Expression<SqlBool>,
): SelectQueryBuilder<Tables, never, AgentWrite> {
  return database
    .selectFrom('candidateEvidence as span')
    .innerJoin('candidates', (join) =>
      join.onRef('candidates.subject', '=', 'span.subject').onRef('candidates.id', '=', 'span.candidateId'),
    )
    .leftJoin('resolutions', (join) =>
      join
        .onRef('resolutions.subject', '=', 'span.subject')
        .onRef('resolutions.candidateId', '=', 'span.candidateId'),
    )
    .select(['span.episodeId', 'receipt'])
    .where('span.subject', '=', subject)
    .where(quoting)
    .where('producer', 'in', ['agent', 'trusted_agent']);
}

/** The ids of those of these episodes that an agent wrote explicitly, and of which something waits or was refused. */
export function unacceptedAmong(episodes: Episode[], writes: AgentWrite[]): Set<string> {
  const unaccepted = new Set(
    writes.flatMap(({ episodeId, receipt }) =>
      receipt === null || REFUSALS.includes(JSON.parse(receipt).action) ? episodeId : [],
    ),
  );
  const written = episodes.filter(({ role, conversation }) => role === 'assistant' && conversation === null);
  return new Set(written.flatMap(({ id }) => (unaccepted.has(id) ? id : [])));
}
