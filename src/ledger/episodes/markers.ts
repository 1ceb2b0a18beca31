import { createHmac } from 'node:crypto';
import { inChunks } from '../../storage/in-chunks.js';
import type { EpisodeRow } from '../../storage/tables.js';
import { type Binding, ensureSubject } from '../binding.js';

type Identity = Pick<EpisodeRow, 'conversation' | 'externalId' | 'position' | 'role'>;

export function keyedHash(key: string, ...parts: (string | number)[]): string {
  return createHmac('sha256', key).update(JSON.stringify(parts)).digest('base64url').slice(0, 27);
}

/** Names a message by its id, or else by its place. Never by its text, so saying the same again still works. */
export function markerOf(key: string, { conversation, externalId, position, role }: Identity): string {
  return externalId === null
    ? keyedHash(key, 'place', conversation, position, role)
    : keyedHash(key, 'id', conversation, externalId);
}

/** Names one stored episode, for when an export that still holds it is restored. */
export function episodeMarkerOf(key: string, episodeId: string): string {
  return keyedHash(key, 'episode', episodeId);
}

export async function markErased(
  binding: Binding,
  episodes: (Identity & Pick<EpisodeRow, 'id' | 'withdrawnAt'>)[],
): Promise<void> {
  const key = await ensureSubject(binding);
  const markers = episodes.flatMap((episode) => [
    episodeMarkerOf(key, episode.id),
    // The identity of a version that was edited away lives on in its successor.
    ...(episode.withdrawnAt === null ? [markerOf(key, episode)] : []),
  ]);
  await inChunks(markers, (chunk) =>
    binding.database
      .insertInto('erasureMarkers')
      .values(chunk.map((marker) => ({ subject: binding.subject, marker })))
      .onConflict((conflict) => conflict.doNothing()),
  );
}

/** Those of the messages that were erased, in whole or in part. */
export async function findErased<Item extends Identity>(
  { database, subject }: Binding,
  key: string,
  messages: Item[],
): Promise<Set<Item>> {
  const markers = database.selectFrom('erasureMarkers').select('marker').where('subject', '=', subject);
  if (messages.length === 0 || !(await markers.limit(1).executeTakeFirst())) return new Set();
  const byMarker = new Map(messages.map((message) => [markerOf(key, message), message]));
  const found = await inChunks([...byMarker.keys()], (chunk) => markers.where('marker', 'in', chunk));
  return new Set(found.flatMap(({ marker }) => byMarker.get(marker) ?? []));
}
