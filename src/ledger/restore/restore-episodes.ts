import { groupBy } from '../../memory/collections.js';
import { toMs } from '../../memory/time.js';
import type { EpisodeRow } from '../../storage/tables.js';
import { insertEpisodes } from '../episodes/add-episodes.js';
import { lengthenConversation } from '../episodes/conversations.js';
import { conversationKeyOf, episodeMarkerOf, findMarked } from '../episodes/markers.js';
import { previewMessages } from '../episodes/preview-messages.js';
import { queueEpisodes } from '../work/queue.js';
import type { RecordOf } from './records.js';
import { existingIds, type Restoration, type Restored } from './restoration.js';

type Episode = RecordOf<'episode'>;

export async function restoreEpisodes(restoration: Restoration, episodes: Episode[]): Promise<Restored[]> {
  const { binding, merging, markerKey, newEpisodes } = restoration;
  const refused = merging ? await refusals(restoration, episodes) : new Map<Episode, Restored>();
  const taken = await existingIds(
    binding,
    'episodes',
    episodes.map(({ id }) => id),
  );
  const rows: EpisodeRow[] = [];
  const waiting: EpisodeRow[] = [];
  const outcomes = episodes.map((episode): Restored => {
    const refusal = taken.has(episode.id) ? 'known' : refused.get(episode);
    if (refusal) return refusal;
    const { type: _, pending, ...columns } = episode;
    const row = { ...columns, subject: binding.subject, saidAt: toMs(episode.at ?? undefined) ?? null };
    taken.add(row.id);
    rows.push(row);
    if (pending) waiting.push(row);
    else if (merging) newEpisodes.add(row.id);
    return 'restored';
  });

  await insertEpisodes(binding, rows);
  await queueEpisodes(binding, waiting);
  for (const [name, held] of groupBy(rows, ({ conversation }) => conversation)) {
    const length = Math.max(...held.map(({ position }) => position)) + 1;
    await lengthenConversation(binding, conversationKeyOf(markerKey, name), length);
  }
  return outcomes;
}

/** The episodes that the subject has erased, or holds under another id. */
async function refusals(
  { binding, markerKey }: Restoration,
  episodes: Episode[],
): Promise<Map<Episode, Restored>> {
  const refused = new Map<Episode, Restored>();
  const named = episodes.filter(({ externalId }) => externalId !== null);
  for (const group of groupBy(named, ({ scope, conversation }) =>
    JSON.stringify([scope, conversation]),
  ).values()) {
    const { scope, conversation } = group[0] as Episode;
    const messages = group.map(({ externalId, text }) => ({ id: externalId ?? '', text }));
    const previews = await previewMessages({ ...binding, scope }, conversation, messages);
    for (const [index, episode] of group.entries()) {
      if (previews[index] !== 'new') refused.set(episode, previews[index] === 'erased' ? 'erased' : 'known');
    }
  }
  const erased = await findMarked(binding, episodes, ({ id }) => episodeMarkerOf(markerKey, id));
  for (const episode of erased) refused.set(episode, 'erased');
  return refused;
}
