import { z } from 'zod';
import { errorCodes } from '../errors.js';

const count = z.number().int();

export const failedBatchSchema = z.object({
  id: z.string(),
  episodes: count,
  attempts: count,
  parked: z.boolean().describe('It has had all its attempts, and waits to be retried by hand.'),
  retryAt: z.string().nullable(),
  error: z.string(),
});
export type FailedBatch = z.infer<typeof failedBatchSchema>;

export const statusSchema = z.object({
  episodes: count,
  memories: count.describe('Current ones.'),
  pendingEpisodes: count.describe('Searchable, but not yet read for memories.'),
  pendingCandidates: count,
  heldCandidates: count.describe('Waiting for a person.'),
  failedBatches: z.array(failedBatchSchema),
  pausedBy: z.enum(errorCodes).optional().describe("The model's failure that holds the waiting work up."),
  scopes: z.array(z.string()),
});
export type Status = z.infer<typeof statusSchema>;

export const consolidationReportSchema = z.object({
  episodes: count.describe('Messages read.'),
  applied: count.describe('Memories created or changed.'),
  duplicates: count.describe('Repeats of what was known.'),
  held: count.describe('Candidates that wait for review.'),
  rejected: count.describe('Candidates that failed a check or were discarded.'),
  reasons: z.array(z.object({ reason: z.string(), count })).describe('Why candidates were held or rejected.'),
  embedded: count,
  pending: count.describe('Messages still to be read.'),
  waitMs: count.optional().describe('With `batched`: how long they still wait, unless more arrive.'),
  failedBatches: z.array(failedBatchSchema),
  paused: z
    .object({ code: z.enum(errorCodes), message: z.string() })
    .nullable()
    .describe('Why the work stopped early.'),
  notices: z.array(z.string()),
});
export type ConsolidationReport = z.infer<typeof consolidationReportSchema>;

export const upkeepReportSchema = z.object({
  insights: count.describe('Drawn or revised.'),
  summaries: count,
  ordered: count.describe('Events that were placed among others.'),
  stale: count.describe('Insights and summaries whose sources changed since the last upkeep.'),
  ...consolidationReportSchema.pick({ held: true, rejected: true, reasons: true, notices: true }).shape,
});
export type UpkeepReport = z.infer<typeof upkeepReportSchema>;
