import { z } from 'zod';
import { limits } from '../../memory/limits.js';
import { estimateTokens } from '../../memory/text/tokens.js';
import { entityTypes, precisions } from '../../memory/vocabulary.js';
import { looseEnum } from '../../models/language/json.js';
import { findShown, headOf, packByTokens } from '../../models/language/prompt-text.js';
import type { InputOf, Item, OperationName, Operations, OutputOf } from '../operations.js';

/** How one kind of model is asked: with our prompts, or with a task card's. */
export interface Prompter {
  /** The most tokens of input that one call should carry. */
  inputTokens: number;
  ask<Name extends OperationName>(
    name: Name,
    input: InputOf<Name>,
    signal?: AbortSignal,
  ): Promise<ReplyOf<Name>>;
}

/** An operation that splits its input to fit the model, asks, and drops whatever in the reply the input doesn't support. */
export type PromptedOperation<Name extends OperationName> = (
  input: InputOf<Name>,
  tools: { prompter: Prompter; local: Operations; signal?: AbortSignal },
) => Promise<OutputOf<Name>>;

const sentence = z.string().trim().max(limits.claim);
const name = z.string().trim().max(limits.name);
const names = z.array(name).default([]);
const fraction = z.number().min(0).max(1);
const memoryType = looseEnum(['episodic', 'semantic']);
const date = z.string().nullable().default(null);

/** The schema of each operation's reply. Fields that only add detail have defaults. */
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

/** What a row takes beside its text: a handle, a speaker and a date. */
const ROW_OVERHEAD_TOKENS = 12;

export interface Handles {
  /** The items under the handles that the model sees. */
  shown: Item[];
  /** The caller's item behind a handle, if the model was shown that handle. */
  find(handle: string): Item | undefined;
}

/** Gives items the short handles `f1`, `f2` and so on. Ids that have that form already are kept. */
export function withHandles(items: Item[]): Handles {
  const keep = items.every(({ id }) => /^f\d+$/.test(id));
  const byHandle = new Map(items.map((item, index) => [keep ? item.id : `f${index + 1}`, item]));
  return {
    shown: [...byHandle].map(([id, item]) => ({ ...item, id })),
    find: (handle) => findShown(byHandle, handle),
  };
}

/** Groups that each fit one call. An item that is too long for a call of its own is shortened. */
export function fittingGroups(items: Item[], tokens: number): Item[][] {
  return packByTokens(
    items.map((item) => ({ ...item, text: headOf(item.text, tokens - ROW_OVERHEAD_TOKENS) })),
    tokens,
    ({ text }) => estimateTokens(text) + ROW_OVERHEAD_TOKENS,
  );
}
