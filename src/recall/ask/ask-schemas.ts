import { z } from 'zod';
import { evidenceSchema } from '../../memory/records/memory.js';
import { hitSchema, querySchema, recallOptionsSchema } from '../recall-schemas.js';
import type { AnswerSchema } from './answer-schema.js';

export const questionSchema = querySchema
  .regex(/\S/, 'must not be empty')
  .describe('A question in plain words.');

export const askOptionsSchema = recallOptionsSchema.extend({
  limit: recallOptionsSchema.shape.limit.describe('The most hits to answer from; 20 by default.'),
  explain: recallOptionsSchema.shape.explain.describe(
    'Also returns the hits, with what each owes its score to.',
  ),
  searches: z
    .int()
    .min(0)
    .max(9)
    .optional()
    .describe('How many more searches a language model may ask for; 6 by default.'),
  schema: z
    .record(z.string(), z.unknown())
    .optional()
    .describe('A JSON Schema for `value`. It needs a language model.'),
});
export type ParsedAskOptions = z.output<typeof askOptionsSchema>;
export type AskOptions<Value = unknown> = Omit<z.input<typeof askOptionsSchema>, 'schema'> & {
  schema?: AnswerSchema<Value>;
};

export const askResultSchema = z.object({
  answer: z.string(),
  value: z.unknown().optional().describe('With `schema`: the answer in that shape. An abstention has none.'),
  abstain: z
    .boolean()
    .describe('What is remembered does not settle the question, and `answer` only says so.'),
  citations: z
    .array(evidenceSchema)
    .describe('The words that the answer rests on. Empty only in an abstention.'),
  confidence: z.number().describe('From 0 to 1. A rough guide, not a probability.'),
  rationale: z.string(),
  notices: z
    .array(z.string())
    .describe('Says so when the search or the reading was degraded, or the answer is disputed.'),
  hits: z.array(hitSchema).optional().describe('With `explain`: what was recalled.'),
});
export type AskResult = z.infer<typeof askResultSchema>;
