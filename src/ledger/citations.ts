import { documentFieldOf } from '../memory/records/episode.js';
import type { Evidence } from '../memory/records/memory.js';
import type { Moment } from '../memory/rules/series.js';
import { inChunks } from '../storage/in-chunks.js';
import type { EpisodeRow, EvidenceRow } from '../storage/tables.js';
import type { Binding } from './binding.js';
import { joinOn, selectFrom } from './queries.js';

/** The columns of an episode that a citation includes. The text is left out, since it can be long. */
export const SOURCE_COLUMNS = [
  'episodes.externalId',
  'episodes.conversation',
  'episodes.position',
  'episodes.speaker',
  'episodes.origin',
  'episodes.at',
  'episodes.saidAt',
  'episodes.timeStated',
  'episodes.withdrawnAt',
  'episodes.metadata',
] as const;

type ColumnOf<Reference> = Reference extends `episodes.${infer Column}` ? Column : never;
type SourceColumns = Pick<EpisodeRow, ColumnOf<(typeof SOURCE_COLUMNS)[number]>>;
type Quoted = Pick<EvidenceRow, 'episodeId' | 'spanStart' | 'spanEnd' | 'quote'>;

/** A piece of evidence together with its source. */
export type Citation = EvidenceRow & SourceColumns & Pick<Moment, 'storedAt'>;

/**
 * A query that joins evidence to its episodes and selects the episodes' columns. The caller adds the evidence's
 * columns.
 */
export function evidenceWithSources(database: Binding['database'], subject: string) {
  return database
    .selectFrom('evidence')
    .innerJoin('episodes', (join) => joinOn(join, 'episodes.id', 'evidence.episodeId'))
    .select([...SOURCE_COLUMNS, 'episodes.recordedAt as storedAt'])
    .where('evidence.subject', '=', subject);
}

export function readCitations({ database, subject }: Binding, memoryIds: string[]): Promise<Citation[]> {
  return inChunks(memoryIds, (ids) =>
    evidenceWithSources(database, subject).selectAll('evidence').where('evidence.memoryId', 'in', ids),
  );
}

export function toCitation(evidence: EvidenceRow, episode: EpisodeRow): Citation {
  return { ...episode, ...evidence, storedAt: episode.recordedAt };
}

/** The ids of the memories that cite any of these episodes. */
export async function memoriesCiting(binding: Binding, episodeIds: string[]): Promise<string[]> {
  const cited = await inChunks(episodeIds, (ids) =>
    selectFrom(binding, 'evidence').select('memoryId').where('episodeId', 'in', ids),
  );
  return [...new Set(cited.map(({ memoryId }) => memoryId))];
}

export function toEvidence(citation: Quoted & SourceColumns, context: boolean): Evidence {
  return {
    episodeId: citation.episodeId,
    externalId: citation.externalId,
    conversation: citation.conversation || null,
    quote: citation.quote,
    start: citation.spanStart,
    end: citation.spanEnd,
    speaker: citation.speaker,
    at: citation.at,
    origin: citation.origin,
    context,
    ...documentFieldOf(citation),
  };
}

export function toMoment(citation: Pick<Citation, keyof Moment & keyof Citation>): Moment {
  const {
    validStart,
    validEnd,
    saidAt,
    timeStated,
    recordedAt,
    storedAt,
    conversation,
    position,
    episodeId,
    spanStart,
  } = citation;
  return {
    validStart,
    validEnd,
    saidAt,
    timeStated: timeStated === 1,
    recordedAt,
    storedAt,
    conversation,
    position,
    episodeId,
    spanStart,
  };
}
