import { createHmac } from 'node:crypto';
import { type Expression, expressionBuilder, type SqlBool } from 'kysely';
import { DOCUMENT_PREFIX, quotingIdOf, SECTION_PREFIX } from '../../memory/records/episode.js';
import { ALL_SCOPES } from '../../memory/vocabulary.js';
import { inChunks } from '../../storage/in-chunks.js';
import type { EpisodeRow, Tables } from '../../storage/tables.js';
import { LAST_CHARACTER } from '../access.js';
import { type Binding, canSee, ensureSubject, writeScope } from '../binding.js';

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

type TurnPosition = Pick<EpisodeRow, 'conversation' | 'position' | 'role'>;

function keyedHash(key: string, ...parts: (string | number)[]): string {
  return createHmac('sha256', key).update(JSON.stringify(parts)).digest('base64url').slice(0, 27);
}

/** So that no name outlives its erased conversation. */
export function conversationKeyOf(key: string, conversation: string): string {
  return keyedHash(key, 'conversation', conversation);
}

/** With a scope, it stops only the writers bound to that one. */
function idMarkerOf(key: string, conversation: string, externalId: string, scope?: string): string {
  return keyedHash(key, 'id', conversation, externalId, ...(scope === undefined ? [] : [scope]));
}

export function placeMarkerOf(key: string, { conversation, position, role }: TurnPosition): string {
  return keyedHash(key, 'place', conversation, position, role);
}

/** Names one stored episode, for when an export that still holds it is restored. */
export function episodeMarkerOf(key: string, episodeId: string): string {
  return keyedHash(key, 'episode', episodeId);
}

/**
 * Marks a message by its id, or else by its place. Never by its text, so saying the same again still works.
 * `reach` is the scope that the erasure was bound to: it may not stop another scope's message with the same id.
 */
export async function markErased(
  binding: Binding,
  episodes: (TurnPosition & Pick<EpisodeRow, 'id' | 'scope' | 'externalId' | 'withdrawnAt'>)[],
  reach: string,
): Promise<void> {
  const key = await ensureSubject(binding);
  const markers = episodes.flatMap((episode) => {
    const { id, scope, conversation, externalId, withdrawnAt } = episode;
    // An edited-away version shares its id and place with its successor, so those are not marked.
    if (withdrawnAt !== null) return episodeMarkerOf(key, id);
    if (externalId === null) return [episodeMarkerOf(key, id), placeMarkerOf(key, episode)];
    // Outside a conversation, nothing says that another scope's id names the same message.
    const scopes = reach === ALL_SCOPES && conversation !== '' ? [undefined] : [scope, ALL_SCOPES];
    return [
      episodeMarkerOf(key, id),
      ...scopes.map((each) => idMarkerOf(key, conversation, externalId, each)),
    ];
  });
  await inChunks(markers, (chunk) =>
    binding.database
      .insertInto('erasureMarkers')
      .values(chunk.map((marker) => ({ subject: binding.subject, marker })))
      .onConflict((conflict) => conflict.doNothing()),
  );
}

/** Those of the items that were erased, in whole or in part. */
export async function findMarked<Item>(
  { database, subject }: Binding,
  items: Item[],
  markerOf: (item: Item) => string,
): Promise<Item[]> {
  const markers = database.selectFrom('erasureMarkers').select('marker').where('subject', '=', subject);
  // Most subjects have erased nothing, and are spared the hashing.
  if (items.length === 0 || !(await markers.limit(1).executeTakeFirst())) return [];
  const marked = items.map((item) => ({ item, marker: markerOf(item) }));
  const rows = await inChunks(marked, (chunk) =>
    markers.where(
      'marker',
      'in',
      chunk.map(({ marker }) => marker),
    ),
  );
  const found = new Set(rows.map(({ marker }) => marker));
  return marked.filter(({ marker }) => found.has(marker)).map(({ item }) => item);
}
