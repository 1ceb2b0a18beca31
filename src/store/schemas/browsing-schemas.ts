import { z } from 'zod';
import { metadataSchema, nameSchema } from '../../memory/records/episode.js';
import { vitalities } from '../../memory/records/memory.js';
import { timeSchema } from '../../memory/time.js';
import { kinds, states } from '../../memory/vocabulary.js';
import { pageShape } from './shared-schemas.js';

export const listOptionsSchema = z.strictObject({
  ...pageShape,
  all: z.boolean().optional().describe('Superseded, resolved, retracted and stale memories too.'),
  kinds: z.array(z.enum(kinds)).optional(),
  states: z.array(z.enum(states)).optional(),
  entity: nameSchema.optional(),
  onlyScope: nameSchema.optional().describe('One of the scopes in view.'),
  where: metadataSchema.optional(),
  vitality: z.enum(vitalities).optional(),
  disputed: z.boolean().optional(),
  asOf: timeSchema.optional().describe('What was true then.'),
  knownAt: timeSchema.optional().describe('What the store held then.'),
  now: timeSchema.optional(),
});
export type ListOptions = z.input<typeof listOptionsSchema>;

export const pageOptionsSchema = z.strictObject(pageShape);
export type PageOptions = z.input<typeof pageOptionsSchema>;

export const changesOptionsSchema = z.strictObject({
  after: pageShape.cursor.describe(
    'A cursor, or "now" to skip the past. By default it reads from the start.',
  ),
  limit: pageShape.limit,
});
export type ChangesOptions = z.input<typeof changesOptionsSchema>;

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
