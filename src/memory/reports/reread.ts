import { z } from 'zod';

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
