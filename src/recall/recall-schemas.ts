import { z } from 'zod';
import { limits } from '../memory/limits.js';
import { episodeSchema } from '../memory/records/episode.js';
import { memoryFilterShape, messageFilterShape } from '../memory/records/filters.js';
import { memorySchema } from '../memory/records/memory.js';
import { timeSchema } from '../memory/time.js';

export const querySchema = z.string().max(limits.query).describe('Plain words. Nothing in it is syntax.');

export const recallOptionsSchema = z.strictObject({
  limit: z
    .number()
    .int()
    .min(1)
    .max(limits.page)
    .optional()
    .describe('The most hits to return; 10 by default.'),
  now: timeSchema.optional().describe('When the question is asked, which "last week" and decay depend on.'),
  asOf: timeSchema.optional().describe('Asks what was true at that time.'),
  knownAt: timeSchema.optional().describe('Asks what the store held at that time.'),
  ...messageFilterShape,
  ...memoryFilterShape,
  only: z.enum(['memories', 'episodes']).optional(),
  explain: z.boolean().optional().describe('Says what each hit owes its score to.'),
  expand: z.boolean().optional().describe('Lets the language model, if there is one, reword the query.'),
});
export type RecallOptions = z.input<typeof recallOptionsSchema>;
export type ParsedRecallOptions = z.output<typeof recallOptionsSchema>;

export const explanationSchema = z.record(z.string(), z.number());

const scored = {
  subject: z.string().optional().describe('With `alsoRead`: whose it is.'),
  score: z.number().describe('Higher is better. Comparable only within one result.'),
  explanation: explanationSchema.optional().describe('With `explain`: what each signal added to the score.'),
};

const episodeHitSchema = z.object({
  type: z.literal('episode'),
  ...scored,
  text: z.string().describe('The message, or the passage that matched if it is long.'),
  outdated: z.boolean().describe('Something that it states no longer holds.'),
  episode: episodeSchema,
});
export type EpisodeHit = z.infer<typeof episodeHitSchema>;

const memoryHitSchema = z.object({
  type: z.literal('memory'),
  ...scored,
  text: z.string().describe('The claim.'),
  memory: memorySchema,
});

export const hitSchema = z.discriminatedUnion('type', [episodeHitSchema, memoryHitSchema]);
export type Hit = z.infer<typeof hitSchema>;

const notices = z.array(z.string()).describe('Says so when the search was degraded.');

export const recallResultSchema = z.object({ hits: z.array(hitSchema).describe('Best first.'), notices });
export type RecallResult = z.infer<typeof recallResultSchema>;

export const contextOptionsSchema = recallOptionsSchema.extend({
  limit: recallOptionsSchema.shape.limit.describe('The most hits to include; as many as fit by default.'),
  tokens: z.number().int().min(1).max(1_000_000).optional().describe('The budget; 2,000 by default.'),
  characters: z
    .number()
    .int()
    .min(1)
    .optional()
    .describe('A second budget, for hosts that count characters.'),
  surface: z.boolean().optional().describe('False leaves out the surface, for a reader who has it already.'),
});
export type ContextOptions = z.input<typeof contextOptionsSchema>;
export type ParsedContextOptions = z.output<typeof contextOptionsSchema>;

export const contextResultSchema = z.object({
  text: z.string().describe('Ready for a prompt. Empty when there is nothing to tell.'),
  tokens: z.number().int(),
  hits: z.array(hitSchema).describe('The hits that the text shows, best first.'),
  notices,
});
export type ContextResult = z.infer<typeof contextResultSchema>;
