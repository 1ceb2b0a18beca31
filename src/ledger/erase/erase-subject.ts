import type { Tables } from '../../storage/tables.js';
import { markErased } from '../episodes/markers.js';
import type { Sweep } from './sweep.js';

/** What stays of an erased subject is hashes and counters: `subjects`, `conversations`, `erasureMarkers` and `work`. */
const TABLES = [
  'episodeMetadata',
  'candidateEvidence',
  'candidateTargets',
  'pendingCandidates',
  'resolutions',
  'changes',
  'evidence',
  'signals',
  'links',
  'entities',
  'entityNames',
  'mentions',
  'predicates',
  'pendingEpisodes',
  'batches',
  'modelUsage',
  'scopes',
  'jobs',
  'surfaces',
  'prominence',
  'upkeepMarks',
  'rereads',
] as const satisfies (keyof Tables)[];

export async function eraseSubject(sweep: Sweep): Promise<void> {
  const { database, subject } = sweep.binding;
  const episodes = await database
    .deleteFrom('episodes')
    .where('subject', '=', subject)
    .returning(['id', 'conversation', 'externalId', 'position', 'role', 'withdrawnAt'])
    .execute();
  await markErased(sweep.binding, episodes);
  for (const { id } of episodes) sweep.episodes.add(id);
  for (const table of ['memories', 'candidates'] as const) {
    const erased = await database.deleteFrom(table).where('subject', '=', subject).returning('id').execute();
    for (const { id } of erased) sweep[table].add(id);
  }
  for (const table of TABLES) await database.deleteFrom(table).where('subject', '=', subject).execute();
}
