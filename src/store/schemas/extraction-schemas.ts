import { z } from 'zod';
import { limits } from '../../memory/limits.js';
import { nameSchema } from '../../memory/records/episode.js';

export const extractionPromptSchema = z.object({
  episodeIds: z.array(z.string()).describe('The messages that it shows. Hand them back with the reply.'),
  system: z.string(),
  user: z.string(),
  schema: z
    .record(z.string(), z.unknown())
    .describe('A JSON Schema for the reply, which strict modes accept.'),
});
export type ExtractionPrompt = z.infer<typeof extractionPromptSchema>;

export const extractionReplySchema = z
  .union([z.string().max(limits.message), z.looseObject({})], {
    error: "must be an object, or a model's text",
  })
  .describe(
    "An object with new_facts, updated_facts, new_rules and confirmations, or a model's text that holds one.",
  );

export const applyExtractionOptionsSchema = z.strictObject({
  episodeIds: z
    .array(nameSchema)
    .min(1)
    .max(limits.page)
    .optional()
    .describe(
      'The messages that the writer read. They leave the queue. By default, those behind its accepted items.',
    ),
});
export type ApplyExtractionOptions = z.input<typeof applyExtractionOptionsSchema>;

export const usageOptionsSchema = z.strictObject({
  days: z.int().min(1).max(3_660).default(30).describe('How many UTC days to count, today included.'),
});
export type UsageOptions = z.input<typeof usageOptionsSchema>;
