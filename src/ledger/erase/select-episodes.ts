import type { z } from 'zod';
import { groupBy } from '../../memory/collections.js';
import { SedimentError } from '../../memory/errors.js';
import { type Metadata, quotedIdOf } from '../../memory/records/episode.js';
import type { eraseSelectorSchema } from '../../memory/reports/erasure.js';
import { cleanMetadata } from '../../memory/text/clean-text.js';
import { toMs } from '../../memory/time.js';
import { ALL_SCOPES, origins } from '../../memory/vocabulary.js';
import { inChunks } from '../../storage/in-chunks.js';
import type { EpisodeRow } from '../../storage/tables.js';
import type { Binding } from '../binding.js';
import { isSectionOf } from '../episodes/conversations.js';
import { loadEpisodeRows } from '../episodes/read-episodes.js';
import { episodesPassing } from '../filter-queries.js';
import { selectFrom } from '../queries.js';

export type Selector = z.output<typeof eraseSelectorSchema>;

/** The ids of the episodes that a selector names within `reach`, with the versions that edits replaced. */
export async function selectEpisodes(binding: Binding, selector: Selector, reach: string): Promise<string[]> {
  const { episodeId, conversation, externalId, document, speaker, where, before } = selector;
  let query = selectFrom(binding, 'episodes').select([
    'id',
    'scope',
    'conversation',
    'externalId',
    'withdrawnAt',
  ]);

  // An episode id is unambiguous, so it may select any visible message, even outside `reach`.
  if (episodeId !== undefined) query = query.where('id', '=', await visibleId(binding, episodeId));
  else if (reach !== ALL_SCOPES) query = query.where('scope', '=', reach);
  if (conversation !== undefined) query = query.where('conversation', '=', conversation);
  if (externalId !== undefined) query = query.where('externalId', 'in', [externalId, quotedIdOf(externalId)]);
  if (document !== undefined) query = query.where(isSectionOf(document));
  // The condition on `origin` lets the query use the index on (origin, speaker).
  if (speaker !== undefined) query = query.where('origin', 'in', origins).where('speaker', '=', speaker);
  if (where !== undefined)
    query = query.where('id', 'in', episodesPassing(binding, { where: asStored(where) }).select('id'));
  if (before !== undefined) {
    const undated = query.where('saidAt', 'is', null).where('recordedAt', '<', toMs(before));
    query = query.where('saidAt', '<', toMs(before)).unionAll(undated);
  }
  const selected = await query.execute();
  const earlier = await readVersions(
    binding,
    selected.filter(({ withdrawnAt }) => withdrawnAt === null),
  );
  return [...new Set([...selected, ...earlier].map(({ id }) => id))];
}

/** Every version of these messages. Only one with an id can have been edited. */
export async function readVersions(
  binding: Binding,
  messages: Pick<EpisodeRow, 'scope' | 'conversation' | 'externalId'>[],
): Promise<Pick<EpisodeRow, 'id' | 'withdrawnAt'>[]> {
  const named = messages.filter(({ externalId }) => externalId !== null);
  const versions = [];
  for (const group of groupBy(named, ({ scope, conversation }) =>
    JSON.stringify([scope, conversation]),
  ).values()) {
    const { scope, conversation } = group[0] as (typeof group)[number];
    versions.push(
      await inChunks([...new Set(group.map(({ externalId }) => externalId))], (ids) =>
        selectFrom(binding, 'episodes')
          .select(['id', 'withdrawnAt'])
          .where('conversation', '=', conversation)
          .where('externalId', 'in', ids)
          .where('scope', '=', scope),
      ),
    );
  }
  return versions.flat();
}

async function visibleId(binding: Binding, episodeId: string): Promise<string> {
  if ((await loadEpisodeRows(binding, [episodeId])).length > 0) return episodeId;
  throw new SedimentError('not_found', `There is no episode ${JSON.stringify(episodeId)}.`);
}

/**
 * Refuses a filter with a value that cleaning would redact. Its redacted form would match other people's messages too.
 */
function asStored(where: Metadata): Metadata {
  const [key] = Object.entries(cleanMetadata(where)).find(([key, value]) => value !== where[key]) ?? [];
  if (key === undefined) return where;
  throw new SedimentError(
    'invalid_input',
    `where: the value of ${JSON.stringify(key)} is secret or private, so it was never stored and can't pick messages. Nothing was erased. Erase by conversation, speaker or other metadata.`,
  );
}
