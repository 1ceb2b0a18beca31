import { z } from 'zod';
import { limits } from '../../memory/limits.js';
import { outcomeSchema } from '../../memory/records/candidate.js';
import { metadataSchema, nameSchema } from '../../memory/records/episode.js';
import { timeSchema } from '../../memory/time.js';
import { kinds, permanences } from '../../memory/vocabulary.js';

export const statedTextSchema = z.string().trim().min(1, 'must not be empty').max(limits.remembered);

export const addOptionsSchema = z.strictObject({
  conversation: nameSchema.optional(),
  metadata: metadataSchema.optional(),
});
export type AddOptions = z.input<typeof addOptionsSchema>;
export const addResultSchema = z.object({
  added: z.number().int(),
  skipped: z.number().int().describe('Known already, erased before, or empty.'),
  episodeIds: z.array(z.string()),
  notices: z
    .array(z.string())
    .optional()
    .describe('What was left out of a message, or not understood in it.'),
});
export type AddResult = z.infer<typeof addResultSchema>;

export const consolidateOptionsSchema = z.strictObject({
  retry: z.boolean().optional().describe('Try failed and parked batches again now.'),
  batched: z
    .boolean()
    .optional()
    .describe('Leave new messages unread until there are enough of them, or a quiet spell has passed.'),
});

export const rememberOptionsSchema = z.strictObject({
  kind: z.enum(kinds).exclude(['insight', 'summary']).optional(),
  permanence: z.enum(permanences).optional(),
  tags: z
    .array(nameSchema)
    .max(limits.tags)
    .optional()
    .describe('Labels for the new memories, to filter by.'),
  at: timeSchema.optional(),
  metadata: metadataSchema.optional(),
});
export type RememberOptions = z.input<typeof rememberOptionsSchema>;
export const rememberResultSchema = z.object({ episodeId: z.string(), results: z.array(outcomeSchema) });
export type RememberResult = z.infer<typeof rememberResultSchema>;

export const changeOptionsSchema = z.strictObject({
  reason: z.string().trim().min(1).max(limits.claim).optional(),
  expectedChangeId: nameSchema
    .optional()
    .describe('Fail with change_conflict unless this is still the latest change.'),
});
export type ChangeOptions = z.input<typeof changeOptionsSchema>;

export const feedbackSchema = z.enum(['helpful', 'harmful']);

export const separateOptionsSchema = z.strictObject({
  from: nameSchema.optional().describe('Part it from this memory only.'),
});
export type SeparateOptions = z.input<typeof separateOptionsSchema>;
