import { quotingIdOf } from '../../memory/records/episode.js';
import { inChunks } from '../../storage/in-chunks.js';
import type { EpisodeRow } from '../../storage/tables.js';
import type { Binding } from '../binding.js';
import { conversationKeyOf, findMarked, idMarkerOf } from './markers.js';

export interface Conversation {
  /** Empty for messages that belong to none. */
  name: string;
  /** Its places so far, erased ones too. */
  length: number;
  markerKey: string;
}

export async function readConversation(
  { database, subject }: Binding,
  markerKey: string,
  name: string,
): Promise<Conversation> {
  const row = await database
    .selectFrom('conversations')
    .select('length')
    .where('subject', '=', subject)
    .where('key', '=', conversationKeyOf(markerKey, name))
    .executeTakeFirst();
  return { name, markerKey, length: row?.length ?? 0 };
}

export async function lengthenConversation(
  { database, subject }: Binding,
  key: string,
  length: number,
): Promise<void> {
  await database
    .insertInto('conversations')
    .values({ subject, key, length })
    .onConflict((conflict) =>
      conflict.columns(['subject', 'key']).doUpdateSet({ length }).where('conversations.length', '<', length),
    )
    .execute();
}

/** A query for a conversation's episodes, without the versions that edits replaced. */
export function standingEpisodes({ database, subject }: Binding, name: string) {
  return database
    .selectFrom('episodes')
    .selectAll()
    .where('subject', '=', subject)
    .where('conversation', '=', name)
    .where('withdrawnAt', 'is', null);
}

/** What a conversation has under each of the caller's ids. An id that is new to it is left out. */
export async function lookUpIds(
  binding: Binding,
  { name, length, markerKey }: Conversation,
  externalIds: string[],
): Promise<Map<string | null, EpisodeRow | 'erased'>> {
  const rows = await inChunks(length > 0 ? externalIds : [], (ids) =>
    standingEpisodes(binding, name).where('externalId', 'in', ids),
  );
  const found = new Map<string | null, EpisodeRow | 'erased'>(rows.map((row) => [row.externalId, row]));
  for (const id of await findMarked(binding, externalIds, (id) => idMarkerOf(markerKey, name, id)))
    found.set(id, 'erased');
  // What an erased message quoted goes with it, even if the two were one episode when it was erased.
  const quotations = externalIds.filter((id) => !found.has(id) && quotingIdOf(id) !== undefined);
  for (const id of await findMarked(binding, quotations, (id) =>
    idMarkerOf(markerKey, name, quotingIdOf(id) ?? id),
  ))
    found.set(id, 'erased');
  return found;
}
