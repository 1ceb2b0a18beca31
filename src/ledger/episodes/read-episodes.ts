import { documentFieldOf, type Episode } from '../../memory/records/episode.js';
import { toIso } from '../../memory/time.js';
import { inChunks } from '../../storage/in-chunks.js';
import type { EpisodeRow } from '../../storage/tables.js';
import { type Binding, canSee } from '../binding.js';
import { standingEpisodes } from './conversations.js';

/** The episodes that the binding may see, in the order of `ids`. */
export async function loadEpisodes(binding: Binding, ids: string[]): Promise<Episode[]> {
  return (await loadEpisodeRows(binding, ids)).map(toEpisode);
}

export async function loadEpisodeRows(binding: Binding, ids: string[]): Promise<EpisodeRow[]> {
  const rows = await inChunks([...new Set(ids)], (chunk) =>
    binding.database
      .selectFrom('episodes')
      .selectAll()
      .where('subject', '=', binding.subject)
      .where('id', 'in', chunk),
  );
  const byId = new Map(rows.filter(({ scope }) => canSee(binding, scope)).map((row) => [row.id, row]));
  return ids.flatMap((id) => byId.get(id) ?? []);
}

/** The standing turns of an episode's conversation, from `before` places ahead of it to `after` places behind. */
export async function loadTurnsAround(
  binding: Binding,
  { conversation, position }: Pick<Episode, 'conversation' | 'position'>,
  { before, after }: { before: number; after: number },
): Promise<Episode[]> {
  const rows = await standingEpisodes(binding, conversation ?? '')
    .where('position', '>=', position - before)
    .where('position', '<=', position + after)
    .orderBy('position')
    .execute();
  return rows.filter(({ scope }) => canSee(binding, scope)).map(toEpisode);
}

export function toEpisode(row: EpisodeRow): Episode {
  return {
    id: row.id,
    externalId: row.externalId,
    scope: row.scope,
    conversation: row.conversation || null,
    position: row.position,
    role: row.role,
    speaker: row.speaker,
    origin: row.origin,
    text: row.text,
    at: row.at,
    recordedAt: toIso(row.recordedAt),
    metadata: JSON.parse(row.metadata),
    ...documentFieldOf(row),
  };
}
