import { z } from 'zod';
import { surfaceStates } from './surface.js';

export const LARGEST_BATCH = 100;

/** `failed`: the agent stopped without a result. `cancelled`: it was interrupted, or ran out of time. */
export const jobStatuses = ['open', 'accepted', 'incomplete', 'failed', 'cancelled'] as const;
export type JobStatus = (typeof jobStatuses)[number];

/** What an agent is given, and must hand back unchanged. The names are those of the tools. */
export const jobInputSchema = z.object({ subject_id: z.string(), candidate_ids: z.array(z.string()) });
export type JobInput = z.infer<typeof jobInputSchema>;

export const jobResultSchema = jobInputSchema.extend({
  status: z.enum(['accepted', 'incomplete']),
  unresolved_candidate_ids: z
    .array(z.string())
    .describe('Stale proposals, and candidates held for a person.'),
  surface: z.object({
    state: z.enum(surfaceStates),
    revision: z.number().int().describe('The state of memory that this outcome is for.'),
  }),
});
export type JobResult = z.infer<typeof jobResultSchema>;

export const jobSchema = z.object({
  id: z.string(),
  scope: z.string(),
  status: z.enum(jobStatuses),
  input: jobInputSchema,
  result: jobResultSchema.nullable(),
  createdAt: z.string(),
  endedAt: z.string().nullable(),
});
export type Job = z.infer<typeof jobSchema>;
