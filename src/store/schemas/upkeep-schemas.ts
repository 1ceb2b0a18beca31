import { z } from 'zod';
import { nameSchema } from '../../memory/records/episode.js';
import { timeSchema } from '../../memory/time.js';
import { ALL_SCOPES, entityTypes } from '../../memory/vocabulary.js';
import { pageShape } from './shared-schemas.js';

export const targetScopeSchema = nameSchema.refine((scope) => scope !== ALL_SCOPES, 'must be one scope');

export const entitiesOptionsSchema = z.strictObject({
  ...pageShape,
  search: nameSchema.optional().describe('Part of a name or an alias.'),
  type: z.enum(entityTypes).optional(),
});
export type EntitiesOptions = z.input<typeof entitiesOptionsSchema>;

export const timelineOptionsSchema = z.strictObject({
  ...pageShape,
  entity: nameSchema.optional(),
  after: timeSchema.optional().describe('From this time on.'),
  before: timeSchema.optional(),
});
export type TimelineOptions = z.input<typeof timelineOptionsSchema>;

export const rereadOptionsSchema = z.strictObject({
  dryRun: z.boolean().optional().describe('Reports what would change, and changes nothing.'),
});
export type RereadOptions = z.input<typeof rereadOptionsSchema>;
