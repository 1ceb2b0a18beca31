import { createHmac } from 'node:crypto';
import { ALL_SCOPES } from '../../memory/vocabulary.js';
import { inChunks } from '../../storage/in-chunks.js';
import type { EpisodeRow } from '../../storage/tables.js';
import { type Binding, ensureSubject } from '../binding.js';

type Place = Pick<EpisodeRow, 'conversation' | 'position' | 'role'>;

function keyedHash(key: string, ...parts: (string | number)[]): string {
  return createHmac('sha256', key).update(JSON.stringify(parts)).digest('base64url').slice(0, 27);
}

/** So that no name outlives its erased conversation. */
export function conversationKeyOf(key: string, conversation: string): string {
  return keyedHash(key, 'conversation', conversation);
}

/** With a scope, it stops only the writers bound to that one. */
export function idMarkerOf(key: string, conversation: string, externalId: string, scope?: string): string {
  return keyedHash(key, 'id', conversation, externalId, ...(scope === undefined ? [] : [scope]));
}

export function placeMarkerOf(key: string, { conversation, position, role }: Place): string {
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
  episodes: (Place & Pick<EpisodeRow, 'id' | 'scope' | 'externalId' | 'withdrawnAt'>)[],
  reach: string,
): Promise<void> {
  const key = await ensureSubject(binding);
  const markers = episodes.flatMap((episode) => {
    const { id, scope, conversation, externalId, withdrawnAt } = episode;
    // The identity of a version that was edited away lives on in its successor.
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
