import { groupBy } from '../../memory/collections.js';
import { SedimentError } from '../../memory/errors.js';
import type { Candidate } from '../../memory/records/candidate.js';
import { toIso } from '../../memory/time.js';
import { inChunks } from '../../storage/in-chunks.js';
import type { PendingCandidateRow } from '../../storage/tables.js';
import { type Binding, canSee, visibleScopes } from '../binding.js';
import { SOURCE_COLUMNS, toEvidence } from '../records/citation.js';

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
