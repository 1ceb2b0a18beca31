import type { SelectQueryBuilder } from 'kysely';
import type { Metadata } from '../../memory/records/episode.js';
import type { Tables } from '../../storage/tables.js';
import type { Binding } from '../binding.js';
import { metadataValueKey } from '../keys.js';

/** A subquery for the ids of the episodes whose metadata has every given entry. `where` must have one. */
export function episodesMatching(
  { database, subject }: Binding,
  where: Metadata,
): SelectQueryBuilder<Tables, 'episodeMetadata', { episodeId: string }> {
  const entries = Object.entries(where);
  return database
    .selectFrom('episodeMetadata')
    .select('episodeId')
    .where('subject', '=', subject)
    .where((row) => row.or(entries.map(([key, value]) => row.and({ key, value: metadataValueKey(value) }))))
    .groupBy('episodeId')
    .having((group) => group.fn.countAll(), '=', entries.length);
}
