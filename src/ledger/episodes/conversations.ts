import { type Expression, expressionBuilder, type SqlBool } from 'kysely';
import { DOCUMENT_PREFIX, quotingIdOf, SECTION_PREFIX } from '../../memory/records/episode.js';
import { inChunks } from '../../storage/in-chunks.js';
import type { EpisodeRow, Tables } from '../../storage/tables.js';
import { LAST_CHARACTER } from '../access/covered-by.js';
import { type Binding, canSee, writeScope } from '../binding.js';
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

/**
 * What a conversation has under each message's id. An id that is new to it is left out. Each scope has ids of its
 * own, so a message of another counts only if the writer can see it and it says the same.
 */
export async function lookUpIds(
  binding: Binding,
  { name, length, markerKey }: Conversation,
  textOfId: Map<string, string>,
): Promise<Map<string | null, EpisodeRow | 'erased'>> {
  const externalIds = [...textOfId.keys()];
  const rows = await inChunks(length > 0 ? externalIds : [], (ids) =>
    standingEpisodes(binding, name).where('externalId', 'in', ids),
  );
  const own = rows.filter(({ scope }) => scope === writeScope(binding));
  const seen = rows.filter(
    ({ scope, externalId, text }) =>
      name !== '' && canSee(binding, scope) && textOfId.get(externalId ?? '') === text,
  );
  const found = new Map<string | null, EpisodeRow | 'erased'>(
    [...seen, ...own].map((row) => [row.externalId, row]),
  );
  for (const scope of [undefined, name === '' ? writeScope(binding) : binding.scope]) {
    for (const id of await findMarked(binding, externalIds, (id) => idMarkerOf(markerKey, name, id, scope)))
      found.set(id, 'erased');
    // What an erased message quoted goes with it, even if the two were one episode when it was erased.
    const quotations = externalIds.filter((id) => !found.has(id) && quotingIdOf(id) !== undefined);
    const quotingMarker = (id: string): string => idMarkerOf(markerKey, name, quotingIdOf(id) ?? id, scope);
    for (const id of await findMarked(binding, quotations, quotingMarker)) found.set(id, 'erased');
  }
  return found;
}

/** For a row of `episodes`: it is a section of this document, or of any. */
export function isSectionOf(name?: string): Expression<SqlBool> {
  const row = expressionBuilder<Tables, 'episodes'>();
  return row.and([
    name === undefined
      ? row.between('conversation', DOCUMENT_PREFIX, DOCUMENT_PREFIX + LAST_CHARACTER)
      : row('conversation', '=', DOCUMENT_PREFIX + name),
    row.between('externalId', SECTION_PREFIX, SECTION_PREFIX + LAST_CHARACTER),
  ]);
}
