import { z } from 'zod';
import { limits } from '../../memory/limits.js';
import { entityTypes, precisions } from '../../memory/vocabulary.js';
import { looseEnum } from '../../models/language/loose-enum.js';
import type { OperationName } from '../operations.js';

const sentence = z.string().trim().max(limits.claim);
const name = z.string().trim().max(limits.name);
const names = z.array(name).default([]);
const fraction = z.number().min(0).max(1);
const memoryType = looseEnum(['episodic', 'semantic']);
const date = z.string().nullable().default(null);

/** What a model must reply to each operation. A field that carries no decision may be left out. */
export const replySchemas = {
  classify: z.object({
    type: memoryType,
    importance: fraction,
    tags: names,
    concepts: names,
    emotional_valence: z.number().min(-1).max(1).default(0),
  }),
  extract: z.object({
    memories: z.array(
      z.object({ content: z.string().trim(), summary: z.string().default(''), type: memoryType }),
    ),
  }),
  entities: z.object({
    entities: z.array(z.object({ name, type: looseEnum(entityTypes).catch('other'), aliases: names })),
    relations: z.array(z.object({ head: name, type: name, tail: name })).default([]),
  }),
  temporal: z.object({
    event_date: z.string().nullable(),
    precision: looseEnum(precisions).nullable().catch(null),
    links: z
      .array(z.object({ type: looseEnum(['happens_before', 'happens_after']), target: name }))
      .default([]),
  }),
  consolidate: z.object({ insights: z.array(z.object({ content: sentence, evidence: names })) }),
  compact: z.object({
    summary: z.string().trim().min(1).max(limits.body),
    preserved_entities: names,
    date_range: z.object({ start: date, end: date }).catch({ start: null, end: null }),
  }),
  reconcile: z.object({
    verdict: looseEnum(['contradicts', 'supersedes', 'duplicate', 'consistent']),
    resolution: sentence.default(''),
    weaker_id: name.nullable().default(null),
    confidence: fraction,
  }),
  query: z.object({
    expanded_queries: z.array(sentence),
    temporal_constraints: z.object({ after: date, before: date }).catch({ after: null, before: null }),
    type_filters: names,
    entities: names,
    intent: looseEnum(['lookup', 'temporal_lookup']).catch('lookup'),
  }),
  answer: z.object({
    rationale: sentence.default(''),
    answer: z.string().trim().max(limits.body),
    citations: names,
    confidence: fraction,
    abstain: z.boolean(),
  }),
} satisfies Record<OperationName, z.ZodType>;

export type ReplyOf<Name extends OperationName> = z.output<(typeof replySchemas)[Name]>;
