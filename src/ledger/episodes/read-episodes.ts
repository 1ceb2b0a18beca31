import { type Expression, sql } from 'kysely';
import { documentFieldOf, type Episode } from '../../memory/records/episode.js';
import { toIso } from '../../memory/time.js';
import { UNNAMED_USER } from '../../memory/vocabulary.js';
import { inChunks } from '../../storage/in-chunks.js';
import type { EpisodeRow } from '../../storage/tables.js';
import { type Binding, canSee, visibleScopes } from '../binding.js';
import { findEntities } from '../entity-names.js';
import { selectFrom } from '../queries.js';
import { liveEpisodes } from './conversations.js';

/** The episodes that the binding may see, in the order of `ids`. */
export async function loadEpisodes(binding: Binding, ids: string[]): Promise<Episode[]> {
  return (await loadEpisodeRows(binding, ids)).map(toEpisode);
}

export async function loadEpisodeRows(binding: Binding, ids: string[]): Promise<EpisodeRow[]> {
  const rows = await inChunks([...new Set(ids)], (chunk) =>
    selectFrom(binding, 'episodes').selectAll().where('id', 'in', chunk),
  );
  const byId = new Map(rows.filter(({ scope }) => canSee(binding, scope)).map((row) => [row.id, row]));
  return ids.flatMap((id) => byId.get(id) ?? []);
}

/**
 * The turns around an episode in its conversation: up to `before` earlier ones, itself, and up to `after` later ones.
 */
export async function loadTurnsAround(
  binding: Binding,
  { conversation, position }: Pick<Episode, 'conversation' | 'position'>,
  { before, after }: { before: number; after: number },
): Promise<Episode[]> {
  const rows = await liveEpisodes(binding, conversation ?? '')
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

/** The names of the subject's human speakers. The query is a skip scan of the speaker index, and reads no messages. */
export async function peopleOf({ database, subject }: Binding): Promise<string[]> {
  const nextAfter = (name: Expression<string>) =>
    sql`(select min(speaker) from episodes where subject = ${subject} and origin = 'human' and speaker > ${name})`;
  const people = sql<{ name: string }>`
    with recursive people (name) as (
      select ${nextAfter(sql.lit(''))} union all select ${nextAfter(sql.ref('name'))} from people where name is not null
    ) select name from people where name is not null`;
  return (await people.execute(database)).rows.map(({ name }) => name);
}

/**
 * The only person who has spoken, unless there is also an unnamed user. "I" means this person when no speaker is given.
 */
export async function onlyPerson(binding: Binding): Promise<string | undefined> {
  const [name, ...others] = await peopleOf(binding);
  if (name === undefined || others.length > 0) return undefined;
  if ((await findEntities(binding, [UNNAMED_USER])).size > 0) return undefined;
  const scopes = visibleScopes(binding);
  const seen = await selectFrom(binding, 'episodes')
    .select('id')
    .where('origin', '=', 'human')
    .where('speaker', '=', name)
    .$if(scopes !== undefined, (query) => query.where('scope', 'in', scopes ?? []))
    .limit(1)
    .executeTakeFirst();
  return seen && name;
}
