import type { Receipt } from '../../memory/records/candidate.js';
import type { Episode } from '../../memory/records/episode.js';
import { inChunks } from '../../storage/in-chunks.js';
import type { Binding } from '../binding.js';

const REFUSALS: Receipt['action'][] = ['discarded', 'invalid'];

/** The ids of those of these episodes that an agent wrote on purpose, and of which something waits or was refused. */
export async function unacceptedWrites(
  { database, subject }: Binding,
  episodes: Episode[],
): Promise<Set<string>> {
  const written = episodes.filter(({ role, conversation }) => role === 'assistant' && conversation === null);
  const rows = await inChunks(written, (chunk) =>
    database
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
      .where(
        'span.episodeId',
        'in',
        chunk.map(({ id }) => id),
      )
      .where('producer', 'in', ['agent', 'trusted_agent']),
  );
  const unaccepted = rows.filter(
    ({ receipt }) => receipt === null || REFUSALS.includes(JSON.parse(receipt).action),
  );
  return new Set(unaccepted.map(({ episodeId }) => episodeId));
}
