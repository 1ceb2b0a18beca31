import { z } from 'zod';

const count = z.number().int();

const totalsSchema = z.object({
  calls: count,
  failures: count.describe('Calls that gave no usable reply.'),
  inputTokens: count,
  outputTokens: count,
});

export const usageSchema = z.object({
  since: z.string().describe('The first UTC day that is counted.'),
  total: totalsSchema,
  items: z
    .array(z.object({ day: z.string(), model: z.string(), purpose: z.string(), ...totalsSchema.shape }))
    .describe('Newest first.'),
});
export type Usage = z.infer<typeof usageSchema>;
