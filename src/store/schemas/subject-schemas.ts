import { z } from 'zod';
import { limits } from '../../memory/limits.js';
import { nameSchema } from '../../memory/records/episode.js';
import { pageShape } from './shared-schemas.js';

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

/** For a door at which a model writes. It can never pass for a person. */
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
