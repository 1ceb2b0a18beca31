import { z } from 'zod';
import { errorCodes } from '../errors.js';

const count = z.number().int();

const failedBatchSchema = z.object({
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

export const rereadReportSchema = z.object({
  dryRun: z.boolean(),
  resumed: z.boolean().describe('It went on from where an interrupted run had stopped.'),
  episodes: z.int().describe('Messages that were read again.'),
  kept: z.int().describe('Memories that the present engine makes too.'),
  retired: z.int(),
  added: z.int().describe('Claims that it had not made before. Some turn out to repeat a memory.'),
  changes: z
    .array(
      z.object({ action: z.enum(['retire', 'add']), claim: z.string(), memoryId: z.string().nullable() }),
    )
    .describe('The first 1,000.'),
  notices: z.array(z.string()),
});
export type RereadReport = z.infer<typeof rereadReportSchema>;

/** The parts of a subject that are verified. Only `indexes` can be rebuilt. */
export const areas = ['chains', 'evidence', 'indexes', 'work'] as const;
export type Area = (typeof areas)[number];

const findingSchema = z.object({
  subject: z.string(),
  problem: z.string(),
  count: z.int(),
  examples: z.array(z.string()).describe('The ids of the first few records.'),
});
export type Finding = z.infer<typeof findingSchema>;

const checkSchema = z.object({
  name: z.enum(['database', 'embedder', 'selector', 'comparer', 'reader', 'reranker', 'model', ...areas]),
  status: z.enum(['ok', 'warning', 'failed']),
  detail: z.string(),
  remedy: z.string().nullable(),
  findings: z.array(findingSchema).describe('The first hundred.'),
});
export type Check = z.infer<typeof checkSchema>;

const diagnosisSchema = z.object({
  ok: z.boolean().describe('No check failed. Some may have warnings.'),
  subjects: z.int().describe('How many were verified.'),
  checks: z.array(checkSchema),
});
export type Diagnosis = z.infer<typeof diagnosisSchema>;
