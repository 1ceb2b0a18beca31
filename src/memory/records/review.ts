import { z } from 'zod';
import { limits } from '../limits.js';
import { closeActions, kinds } from '../vocabulary.js';
import { candidateSchema, outcomeSchema, receiptSchema } from './candidate.js';
import { nameSchema } from './episode.js';
import { memorySchema } from './memory.js';

export const waitingStatuses = ['pending', 'held', 'stale'] as const;

export const reviewItemSchema = candidateSchema.extend({
  target: memorySchema.nullable().describe('The memory that its proposal would change, as it stands now.'),
  repeats: memorySchema.nullable().describe('A memory that says the same.'),
  replaces: z.array(memorySchema).describe('Current values of the same attribute. The later one will hold.'),
  contradicts: z.array(memorySchema).describe('Current memories that it would be in dispute with.'),
  receipt: receiptSchema.nullable().describe('Set once it is decided.'),
});
/** A candidate, with what applying it would touch. */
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
