import { z } from 'zod';
import type { InputOf, OperationName } from '../engine/operations.js';
import { limits } from '../memory/limits.js';
import { statementSchema } from '../memory/records/statement.js';
import { isoTimeSchema } from '../memory/time.js';
import { origins } from '../memory/vocabulary.js';

const text = z.string().min(1).max(limits.query);
const id = z.string().min(1).max(limits.name);

const item = z.object({
  id,
  text,
  date: isoTimeSchema.optional(),
  speaker: z.string().max(limits.name).optional(),
  statement: statementSchema.optional(),
  supersededBy: id.nullable().optional(),
});

const answerSource = item.extend({
  origin: z.enum(origins).optional(),
  outdated: z.boolean().optional(),
  repliesTo: z.string().max(limits.query).optional(),
  score: z.number().min(0).max(1).optional(),
  disputes: z.array(id).max(limits.page).optional(),
});

const distinct = (items: { id: string }[]): boolean =>
  new Set(items.map(({ id }) => id)).size === items.length;
const REPEATED_ID = 'has the same id twice';
const items = z.array(item).max(limits.page).refine(distinct, REPEATED_ID);

const turn = z.object({
  speaker: z.string().max(limits.name),
  text: z.string().max(limits.message),
  origin: z.enum(origins).optional(),
  at: isoTimeSchema.optional(),
  contextOnly: z.boolean().optional(),
});

/** Validates the input of the public operations. Internal calls are typed, and skip this. */
export const inputSchemas: { [Name in OperationName]: z.ZodType<InputOf<Name>> } = {
  classify: z.object({ text }),
  extract: z.object({ turns: z.array(turn).max(limits.messagesPerAdd) }),
  entities: z.object({ text }),
  temporal: z
    .object({ today: isoTimeSchema, event: item, known: items.default([]) })
    .refine(({ event, known }) => known.every(({ id }) => id !== event.id), REPEATED_ID),
  consolidate: z.object({ memories: items }),
  compact: z.object({ memories: items.min(1) }),
  reconcile: z.object({ a: item, b: item }).refine(({ a, b }) => a.id !== b.id, REPEATED_ID),
  query: z.object({ today: isoTimeSchema, question: text }),
  answer: z.object({
    question: text,
    memories: z.array(answerSource).max(limits.page).refine(distinct, REPEATED_ID),
    asker: z.string().max(limits.name).optional(),
    today: isoTimeSchema.optional(),
  }),
};
