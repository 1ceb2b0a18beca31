import { z } from 'zod';
import { limits } from '../memory/limits.js';
import { nameSchema } from '../memory/records/episode.js';
import type { Progress } from '../memory/reports/progress.js';

export function functionSchema<Fn>(): z.ZodType<Fn, Fn> {
  return z.custom<Fn>((value) => typeof value === 'function', 'must be a function');
}

/** For the library only, since neither option can be sent over HTTP. */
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

export const subjectOptionsSchema = z.strictObject({
  scope: nameSchema
    .optional()
    .describe('A project or an agent. Reads see it and "global"; "*" reads every scope.'),
  alsoRead: z
    .array(nameSchema)
    .max(limits.alsoRead)
    .optional()
    .describe(
      'Other subjects, such as a team, that recall, context and ask read too. Nothing writes to them.',
    ),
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

/** The options for a door through which a model writes. `writer` can't be `person`. */
export const agentOptionsSchema = subjectOptionsSchema.extend({
  writer: z.enum(['agent', 'trusted_agent']).default('agent'),
});

export const subjectsOptionsSchema = z.strictObject({
  ...pageShape,
  prefix: z.union([z.literal(''), nameSchema]).optional(),
});
export type SubjectsOptions = z.input<typeof subjectsOptionsSchema>;
export const subjectSummarySchema = z.object({ id: z.string(), createdAt: z.string() });
export type SubjectSummary = z.infer<typeof subjectSummarySchema>;

export const rebuildOptionsSchema = z.strictObject({
  subject: nameSchema.optional().describe('Only this one. By default, every subject.'),
});
export type RebuildOptions = z.input<typeof rebuildOptionsSchema>;

export const doctorOptionsSchema = rebuildOptionsSchema.extend({
  models: z.boolean().default(true).describe('Try each model. A language model gets two short calls.'),
});
export type DoctorOptions = z.input<typeof doctorOptionsSchema>;
