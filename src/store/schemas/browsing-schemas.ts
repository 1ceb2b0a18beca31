import { z } from 'zod';
import { nameSchema } from '../../memory/records/episode.js';
import { memoryFilterShape, messageFilterShape } from '../../memory/records/filters.js';
import { timeSchema } from '../../memory/time.js';
import { states } from '../../memory/vocabulary.js';
import { pageShape } from './shared-schemas.js';

export const listOptionsSchema = z.strictObject({
  ...pageShape,
  all: z.boolean().optional().describe('Superseded, resolved, retracted and stale memories too.'),
  states: z.array(z.enum(states)).optional(),
  search: nameSchema.optional().describe('Words that the claim or its quotes must all have, in any form.'),
  ...messageFilterShape,
  ...memoryFilterShape,
  asOf: timeSchema.optional().describe('What was true then.'),
  knownAt: timeSchema.optional().describe('What the store held then.'),
  now: timeSchema.optional(),
});
export type ListOptions = z.input<typeof listOptionsSchema>;

export const messagesOptionsSchema = z.strictObject({ ...pageShape, ...messageFilterShape });
export type MessagesOptions = z.input<typeof messagesOptionsSchema>;

export const pageOptionsSchema = z.strictObject(pageShape);
export type PageOptions = z.input<typeof pageOptionsSchema>;

export const changesOptionsSchema = z.strictObject({
  after: pageShape.cursor.describe(
    'A cursor, or "now" to skip the past. By default it reads from the start.',
  ),
  limit: pageShape.limit,
  newestFirst: z.boolean().optional().describe('Reads back from the end, or from `after`.'),
});
export type ChangesOptions = z.input<typeof changesOptionsSchema>;

export const sessionsOptionsSchema = z.strictObject({ limit: z.int().min(1).max(100).default(20) });
export type SessionsOptions = z.input<typeof sessionsOptionsSchema>;

export const showOptionsSchema = z.strictObject({ changeId: nameSchema.optional() });
export type ShowOptions = z.input<typeof showOptionsSchema>;

export const episodesOptionsSchema = z.strictObject({
  around: z
    .int()
    .min(0)
    .max(100)
    .default(0)
    .describe('How many turns of its conversation to add on each side.'),
});
export type EpisodesOptions = z.input<typeof episodesOptionsSchema>;
