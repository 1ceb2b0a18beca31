import type { z } from 'zod';
import { SedimentError } from '../../memory/errors.js';
import { quotedIdOf } from '../../memory/records/episode.js';
import type { eraseSelectorSchema } from '../../memory/reports/erasure.js';
import { toMs } from '../../memory/time.js';
import { ALL_SCOPES, GLOBAL_SCOPE, origins } from '../../memory/vocabulary.js';
import { type Binding, visibleScopes } from '../binding.js';
import { episodesMatching } from '../episodes/metadata-filter.js';
import { loadEpisodeRows } from '../episodes/read-episodes.js';

export type Selector = z.output<typeof eraseSelectorSchema>;

/** A binding with no scope of its own speaks for the whole subject. */
export function reachesAllScopes({ scope }: Binding): boolean {
  return scope === GLOBAL_SCOPE || scope === ALL_SCOPES;
}

/** The ids of the episodes that a selector names, with the versions that edits replaced. */
export async function selectEpisodes(binding: Binding, selector: Selector): Promise<string[]> {
  const { episodeId, conversation, externalId, speaker, where, before, everything } = selector;
  let query = binding.database.selectFrom('episodes').select('id').where('subject', '=', binding.subject);
  if (!reachesAllScopes(binding))
    query = query.where('scope', 'in', everything ? [binding.scope] : (visibleScopes(binding) ?? []));

  if (episodeId !== undefined) {
    const [episode] = await loadEpisodeRows(binding, [episodeId]);
    if (!episode) throw new SedimentError('not_found', `There is no episode ${JSON.stringify(episodeId)}.`);
    // Only a message with an id can have been edited.
    if (episode.withdrawnAt !== null || episode.externalId === null) return [episodeId];
    query = query
      .where('conversation', '=', episode.conversation)
      .where('externalId', '=', episode.externalId);
  }
  if (conversation !== undefined) query = query.where('conversation', '=', conversation);
  if (externalId !== undefined) query = query.where('externalId', 'in', [externalId, quotedIdOf(externalId)]);
  // The index of speakers leads with the origin.
  if (speaker !== undefined) query = query.where('origin', 'in', origins).where('speaker', '=', speaker);
  if (where !== undefined) query = query.where('id', 'in', episodesMatching(binding, where));
  if (before !== undefined) {
    const undated = query.where('saidAt', 'is', null).where('recordedAt', '<', toMs(before));
    query = query.where('saidAt', '<', toMs(before)).unionAll(undated);
  }
  return (await query.execute()).map(({ id }) => id);
}
