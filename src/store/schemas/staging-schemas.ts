import { z } from 'zod';
import { outcomeSchema } from '../../memory/records/candidate.js';
import { LARGEST_BATCH } from '../../memory/records/job.js';
import { waitingStatuses } from '../../memory/records/review.js';
import { intents } from '../../memory/vocabulary.js';
import { pageShape } from './shared-schemas.js';
import { changeOptionsSchema, statedTextSchema } from './writing-schemas.js';

export const candidatesOptionsSchema = z.strictObject({
  ...pageShape,
  statuses: z.array(z.enum(waitingStatuses)).optional().describe('All three by default.'),
});
export type CandidatesOptions = z.input<typeof candidatesOptionsSchema>;

export const proposeInputSchema = changeOptionsSchema.extend({
  intent: z.enum(intents),
  text: statedTextSchema.optional().describe('The new wording, for revise.'),
});
export type ProposeInput = z.input<typeof proposeInputSchema>;

export const settleOptionsSchema = changeOptionsSchema.pick({ reason: true });
export type SettleOptions = z.input<typeof settleOptionsSchema>;
export const settleResultSchema = z.object({
  results: z.array(outcomeSchema).describe('One for each memory that disputed it.'),
});
export type SettleResult = z.infer<typeof settleResultSchema>;

export const startJobOptionsSchema = z.strictObject({
  limit: z.int().min(1).max(LARGEST_BATCH).default(LARGEST_BATCH),
});
export type StartJobOptions = z.input<typeof startJobOptionsSchema>;
