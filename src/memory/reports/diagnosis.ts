import { z } from 'zod';

/** The parts of a subject that are verified. Only `indexes` can be rebuilt. */
export const areas = ['chains', 'evidence', 'indexes', 'work'] as const;
export type Area = (typeof areas)[number];

export const findingSchema = z.object({
  subject: z.string(),
  problem: z.string(),
  count: z.int(),
  examples: z.array(z.string()).describe('The ids of the first few records.'),
});
export type Finding = z.infer<typeof findingSchema>;

export const checkSchema = z.object({
  name: z.enum(['database', 'embedder', 'selector', 'comparer', 'reader', 'reranker', 'model', ...areas]),
  status: z.enum(['ok', 'warning', 'failed']),
  detail: z.string(),
  remedy: z.string().nullable(),
  findings: z.array(findingSchema).describe('The first hundred.'),
});
export type Check = z.infer<typeof checkSchema>;

export const diagnosisSchema = z.object({
  ok: z.boolean().describe('No check failed. Some may have warnings.'),
  subjects: z.int().describe('How many were verified.'),
  checks: z.array(checkSchema),
});
export type Diagnosis = z.infer<typeof diagnosisSchema>;
