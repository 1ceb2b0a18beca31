import { z } from 'zod';
import { outcomeSchema } from '../memory/candidate.js';
import { metadataSchema, nameSchema } from '../memory/episode.js';
import { limits } from '../memory/limits.js';
import { vitalities } from '../memory/memory.js';
import type { Progress } from '../memory/progress.js';
import { timeSchema } from '../memory/time.js';
import { kinds, permanences, states } from '../memory/vocabulary.js';

export function functionSchema<Fn>(): z.ZodType<Fn, Fn> {
  return z.custom<Fn>((value) => typeof value === 'function', 'must be a function');
}

/** For the library only: neither can travel over HTTP. */
export const longRunningShape = {
  signal: z.instanceof(AbortSignal).optional(),
  onProgress: functionSchema<(progress: Progress) => void>().optional(),
};

export const pageShape = {
  limit: z.int().min(1).max(limits.page).default(100),
  cursor: z
    .string()
    .max(2_000)
    .nullish()
    .transform((cursor) => cursor ?? undefined)
    .optional(),
};

export const statedTextSchema = z.string().trim().min(1, 'must not be empty').max(limits.remembered);

export const subjectOptionsSchema = z.strictObject({
  scope: nameSchema
    .optional()
    .describe('A project or an agent. Reads see it and "global"; "*" reads every scope.'),
  speaker: nameSchema.optional().describe('Whom "I" means in a user\'s message that names nobody.'),
  writer: z
    .enum(['person', 'agent', 'trusted_agent'])
    .optional()
    .describe("Who calls remember, correct and the like. An agent can't overrule a person."),
  sharePersonal: z
    .boolean()
    .optional()
    .describe('Keeps plainly personal facts in "global" rather than in the scope.'),
});
export type SubjectOptions = z.input<typeof subjectOptionsSchema>;

export const subjectsOptionsSchema = z.strictObject({
  ...pageShape,
  prefix: z.union([z.literal(''), nameSchema]).optional(),
});
export type SubjectsOptions = z.input<typeof subjectsOptionsSchema>;
export const subjectSummarySchema = z.object({ id: z.string(), createdAt: z.string() });
export type SubjectSummary = z.infer<typeof subjectSummarySchema>;

export const addOptionsSchema = z.strictObject({
  conversation: nameSchema.optional(),
  metadata: metadataSchema.optional(),
});
export type AddOptions = z.input<typeof addOptionsSchema>;
export const addResultSchema = z.object({
  added: z.number().int(),
  skipped: z.number().int().describe('Known already, erased before, or empty.'),
  episodeIds: z.array(z.string()),
});
export type AddResult = z.infer<typeof addResultSchema>;

export const consolidateOptionsSchema = z.strictObject({
  retry: z.boolean().optional().describe('Try failed and parked batches again now.'),
});

export const rememberOptionsSchema = z.strictObject({
  kind: z.enum(kinds).exclude(['insight', 'summary']).optional(),
  permanence: z.enum(permanences).optional(),
  at: timeSchema.optional(),
  metadata: metadataSchema.optional(),
});
export type RememberOptions = z.input<typeof rememberOptionsSchema>;
export const rememberResultSchema = z.object({ episodeId: z.string(), results: z.array(outcomeSchema) });
export type RememberResult = z.infer<typeof rememberResultSchema>;

export const changeOptionsSchema = z.strictObject({
  reason: z.string().trim().min(1).max(limits.claim).optional(),
  expectedChangeId: nameSchema
    .optional()
    .describe('Fail with change_conflict unless this is still the latest change.'),
});
export type ChangeOptions = z.input<typeof changeOptionsSchema>;

export const feedbackSchema = z.enum(['helpful', 'harmful']);

export const separateOptionsSchema = z.strictObject({
  from: nameSchema.optional().describe('Part it from this memory only.'),
});
export type SeparateOptions = z.input<typeof separateOptionsSchema>;

export const listOptionsSchema = z.strictObject({
  ...pageShape,
  all: z.boolean().optional().describe('Superseded, resolved, retracted and stale memories too.'),
  kinds: z.array(z.enum(kinds)).optional(),
  states: z.array(z.enum(states)).optional(),
  entity: nameSchema.optional(),
  scope: nameSchema.optional(),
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
