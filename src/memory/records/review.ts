import { z } from 'zod';
import { limits } from '../limits.js';
import { closeActions, kinds } from '../vocabulary.js';
import { candidateSchema, outcomeSchema, receiptSchema } from './candidate.js';
import { nameSchema } from './episode.js';
import { memorySchema } from './memory.js';
import { surfaceStates } from './surface.js';

export const waitingStatuses = ['pending', 'held', 'stale'] as const;

export const reviewItemSchema = candidateSchema.extend({
  target: memorySchema.nullable().describe('The memory that its proposal would change, as it stands now.'),
  repeats: memorySchema.nullable().describe('A memory that says the same.'),
  replaces: z.array(memorySchema).describe('Current values of the same attribute. The later one will hold.'),
  contradicts: z.array(memorySchema).describe('Current memories that it would be in dispute with.'),
  receipt: receiptSchema.nullable().describe('Set once it is decided.'),
});
/** A candidate, with the memories that applying it would affect. */
export type ReviewItem = z.infer<typeof reviewItemSchema>;

const sentence = z.string().trim().min(1, 'must not be empty').max(limits.claim);

export const reviewDecisionSchema = z.discriminatedUnion('action', [
  z.strictObject({
    action: z.literal('apply'),
    claim: sentence.optional().describe('Apply it in these words instead.'),
    kind: z.enum(kinds).optional(),
    reason: sentence.optional(),
  }),
  z.strictObject({
    action: z.enum(closeActions),
    reason: sentence,
    memoryId: nameSchema.optional().describe('For duplicate and already_covered: the memory that says it.'),
  }),
  z
    .strictObject({ action: z.literal('reread') })
    .describe('For a stale proposal: close it, and stage it afresh against the memory as it is now.'),
]);
export type ReviewDecision = z.input<typeof reviewDecisionSchema>;

export const reviewOutcomeSchema = outcomeSchema.extend({
  freshCandidateId: z.string().optional().describe('What a reread staged, if the evidence still held.'),
});
export type ReviewOutcome = z.infer<typeof reviewOutcomeSchema>;

export const MAX_JOB_CANDIDATES = 100;

/** `failed`: the agent stopped without a result. `cancelled`: it was interrupted, or ran out of time. */
const jobStatuses = ['open', 'accepted', 'incomplete', 'failed', 'cancelled'] as const;
export type JobStatus = (typeof jobStatuses)[number];

/** A job's input, which the agent must return unchanged. The keys are in snake case to match the agent's tools. */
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
