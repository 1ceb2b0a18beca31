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
import { insertMissing, joinOn, selectFrom } from './queries.js';

/** The candidates that the binding may see, in the order of `ids`. */
export async function loadCandidates(binding: Binding, ids: string[]): Promise<Candidate[]> {
  const { database, subject } = binding;
  const rows = await inChunks(ids, (chunk) =>
    selectFrom(binding, 'candidates')
      .leftJoin('pendingCandidates as pending', (join) =>
        joinOn(join, 'pending.candidateId', 'candidates.id'),
      )
      .selectAll('candidates')
      .select(['pending.status', 'pending.reason'])
      .where('candidates.id', 'in', chunk),
  );
  const spans = await inChunks(ids, (chunk) =>
    database
      .selectFrom('candidateEvidence as span')
      .innerJoin('episodes', (join) => joinOn(join, 'episodes.id', 'span.episodeId'))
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
    .innerJoin('candidates', (join) => joinOn(join, 'candidates.id', 'pending.candidateId'))
    .select('pending.candidateId')
    .where('pending.subject', '=', binding.subject)
    .where('pending.status', 'in', filter.statuses)
    .where('pending.candidateId', '>', filter.after ?? '');
  if (scopes) query = query.where('candidates.scope', 'in', scopes);
  const rows = await query.orderBy('pending.candidateId').limit(filter.limit).execute();
  return rows.map(({ candidateId }) => candidateId);
}

export async function readReceipt(binding: Binding, candidateId: string): Promise<Receipt | undefined> {
  const row = await selectFrom(binding, 'resolutions')
    .select('receipt')
    .where('candidateId', '=', candidateId)
    .executeTakeFirst();
  return row && JSON.parse(row.receipt);
}

/**
 * The memories that a candidate would change, repeats or derives from. It may quote them, so it is erased with them.
 */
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

export async function saveTargets(binding: Binding, candidateId: string, memoryIds: string[]): Promise<void> {
  const { subject } = binding;
  await insertMissing(
    binding,
    'candidateTargets',
    memoryIds.map((memoryId) => ({ subject, candidateId, memoryId })),
  );
}

export async function candidatesTargeting(binding: Binding, memoryIds: string[]): Promise<string[]> {
  const rows = await inChunks(memoryIds, (ids) =>
    selectFrom(binding, 'candidateTargets').select('candidateId').where('memoryId', 'in', ids),
  );
  return [...new Set(rows.map(({ candidateId }) => candidateId))];
}

const REFUSALS: Receipt['action'][] = ['discarded', 'invalid'];

interface AgentWrite {
  episodeId: string;
  /** Null while the candidate waits. */
  receipt: string | null;
}

/** A query for the candidates that agents wrote explicitly. `quoting` is a condition on `span.episodeId`. */
export function agentWrites(
  database: Database,
  subject: string,
  quoting: Expression<SqlBool>,
): SelectQueryBuilder<Tables, never, AgentWrite> {
  return database
    .selectFrom('candidateEvidence as span')
    .innerJoin('candidates', (join) => joinOn(join, 'candidates.id', 'span.candidateId'))
    .leftJoin('resolutions', (join) => joinOn(join, 'resolutions.candidateId', 'span.candidateId'))
    .select(['span.episodeId', 'receipt'])
    .where('span.subject', '=', subject)
    .where(quoting)
    .where('producer', 'in', ['agent', 'trusted_agent']);
}

/**
 * The ids of the episodes that are an agent's explicit writes, and have a candidate that is undecided or was rejected.
 */
export function unacceptedAmong(episodes: Episode[], writes: AgentWrite[]): Set<string> {
  const unaccepted = new Set(
    writes.flatMap(({ episodeId, receipt }) =>
      receipt === null || REFUSALS.includes(JSON.parse(receipt).action) ? episodeId : [],
    ),
  );
  const written = episodes.filter(({ role, conversation }) => role === 'assistant' && conversation === null);
  return new Set(written.flatMap(({ id }) => (unaccepted.has(id) ? id : [])));
}
