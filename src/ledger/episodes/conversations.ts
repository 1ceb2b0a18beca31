import { createHmac } from 'node:crypto';
import { type Expression, expressionBuilder, type SqlBool } from 'kysely';
import { DOCUMENT_PREFIX, quotingIdOf, SECTION_PREFIX } from '../../memory/records/episode.js';
import { ALL_SCOPES } from '../../memory/vocabulary.js';
import { inChunks } from '../../storage/in-chunks.js';
import type { EpisodeRow, Tables } from '../../storage/tables.js';
import { LAST_CHARACTER } from '../access.js';
import { type Binding, canSee, ensureSubject, writeScope } from '../binding.js';
import { insertMissing, selectFrom } from '../queries.js';

export interface Conversation {
  /** Empty for messages that belong to none. */
  name: string;
  /** The number of positions used so far, including those of erased messages. */
  length: number;
  markerKey: string;
}

export async function readConversation(
  binding: Binding,
  markerKey: string,
  name: string,
): Promise<Conversation> {
  const row = await selectFrom(binding, 'conversations')
    .select('length')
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
export function liveEpisodes(binding: Binding, name: string) {
  return selectFrom(binding, 'episodes')
    .selectAll()
    .where('conversation', '=', name)
    .where('withdrawnAt', 'is', null);
}

/**
 * Looks up messages by external id. Unknown ids are left out of the result.
 *
 * Ids are unique only within a scope, so a message from another scope matches only if the writer can see it and it has
 * the same text.
 */
export async function lookUpIds(
  binding: Binding,
  { name, length, markerKey }: Conversation,
  textOfId: Map<string, string>,
  isSameText = (stored: string, given: string): boolean => stored === given,
): Promise<Map<string | null, EpisodeRow | 'erased'>> {
  const externalIds = [...textOfId.keys()];
  const rows = await inChunks(length > 0 ? externalIds : [], (ids) =>
    liveEpisodes(binding, name).where('externalId', 'in', ids),
  );
  const own = rows.filter(({ scope }) => scope === writeScope(binding));
  const seen = rows.filter(
    ({ scope, externalId, text }) =>
      name !== '' && canSee(binding, scope) && isSameText(text, textOfId.get(externalId ?? '') ?? ''),
  );
  const found = new Map<string | null, EpisodeRow | 'erased'>(
    [...seen, ...own].map((row) => [row.externalId, row]),
  );
  for (const scope of [undefined, name === '' ? writeScope(binding) : binding.scope]) {
    for (const id of await findMarked(binding, externalIds, (id) => idMarkerOf(markerKey, name, id, scope)))
      found.set(id, 'erased');
    // Text attached to an erased message counts as erased too, even if it was not a separate episode at the time.
    const quotations = externalIds.filter((id) => !found.has(id) && quotingIdOf(id) !== undefined);
    const quotingMarker = (id: string): string => idMarkerOf(markerKey, name, quotingIdOf(id) ?? id, scope);
    for (const id of await findMarked(binding, quotations, quotingMarker)) found.set(id, 'erased');
  }
  return found;
}

/** A condition on `episodes`: the row is a section of the named document, or of any document if no name is given. */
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

/** A conversation is keyed by a hash, so that its name is gone once its messages are erased. */
export function conversationKeyOf(key: string, conversation: string): string {
  return keyedHash(key, 'conversation', conversation);
}

/** The erasure marker for an external id. With a scope, it blocks only writers in that scope. */
function idMarkerOf(key: string, conversation: string, externalId: string, scope?: string): string {
  return keyedHash(key, 'id', conversation, externalId, ...(scope === undefined ? [] : [scope]));
}

export function positionMarkerOf(key: string, { conversation, position, role }: TurnPosition): string {
  return keyedHash(key, 'place', conversation, position, role);
}

/** The erasure marker for one stored episode. It keeps an older export from restoring the episode. */
export function episodeMarkerOf(key: string, episodeId: string): string {
  return keyedHash(key, 'episode', episodeId);
}

/**
 * Stores erasure markers for messages, by external id or else by position. Text is never marked, so the user can say
 * the same thing again.
 *
 * `reach` is the scope of the erasure, whose markers must not block another scope's message with the same id.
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
    if (externalId === null) return [episodeMarkerOf(key, id), positionMarkerOf(key, episode)];
    // Outside a conversation, the same id in another scope may be a different message.
    const scopes = reach === ALL_SCOPES && conversation !== '' ? [undefined] : [scope, ALL_SCOPES];
    return [
      episodeMarkerOf(key, id),
      ...scopes.map((each) => idMarkerOf(key, conversation, externalId, each)),
    ];
  });
  await insertMissing(
    binding,
    'erasureMarkers',
    markers.map((marker) => ({ subject: binding.subject, marker })),
  );
}

/** The items that have an erasure marker. */
export async function findMarked<Item>(
  binding: Binding,
  items: Item[],
  markerOf: (item: Item) => string,
): Promise<Item[]> {
  const markers = selectFrom(binding, 'erasureMarkers').select('marker');
  // Most subjects have no markers, so check that before hashing every item.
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
