import { z } from 'zod';
import { limits } from '../limits.js';
import { kinds } from '../vocabulary.js';
import { metadataValueSchema, nameSchema, withAnyKey } from './episode.js';
import { type Memory, vitalities } from './memory.js';

const values = z.array(metadataValueSchema).max(limits.filterValues);

/** A range's bound is sent to the database as text, so it must be storable. Other values are matched by hash. */
const bound = z.union(
  [
    z.number(),
    z
      .string()
      .max(limits.metadataValue)
      .refine((text) => text.isWellFormed() && !text.includes('\0'), 'must be valid text without NUL'),
  ],
  { error: 'must be a number or a string' },
);

const conditionSchema = z
  .strictObject({
    in: values.describe('Any of these.'),
    not: z.union([metadataValueSchema, values]).describe('None of these. A message without the key passes.'),
    gt: bound,
    gte: bound,
    lt: bound,
    lte: bound,
  })
  .partial()
  .refine(
    (condition) => Object.values(condition).some((operand) => operand !== undefined),
    'must have one of in, not, gt, gte, lt, lte',
  );
export type Condition = z.infer<typeof conditionSchema>;

const whereSchema = withAnyKey(
  z
    .record(
      nameSchema,
      z.union([metadataValueSchema, conditionSchema], {
        error: 'must be a string, number, boolean or null, or an object with in, not, gt, gte, lt or lte',
      }),
    )
    .refine(
      (where) => Object.keys(where).length <= limits.metadataKeys,
      `may have at most ${limits.metadataKeys} keys`,
    ),
);

/**
 * What a message's metadata must have: for each key, a value or a condition.
 *
 * @example
 * { app: 'travel', priority: { gte: 2 }, channel: { in: ['web', 'ios'] }, status: { not: 'draft' } }
 */
export type Where = z.infer<typeof whereSchema>;

/** Filters on messages. A memory passes if any message in its evidence does. */
export const messageFilterShape = {
  where: whereSchema.optional().describe('Metadata that a message, or the evidence of a memory, must have.'),
  conversation: nameSchema.optional().describe('Only this conversation, and the memories that rest on it.'),
  onlyScope: nameSchema.optional().describe('One of the scopes in view.'),
};

/** Filters on memories. Setting one excludes all messages from the results. An empty list counts as unset. */
export const memoryFilterShape = {
  kinds: z
    .array(z.enum(kinds))
    .max(limits.filterValues)
    .optional()
    .describe('Memories of any of these kinds.'),
  tags: z.array(nameSchema).max(limits.tags).optional().describe('Memories with any of these tags.'),
  entity: nameSchema.optional().describe('Memories that mention this person, place or thing.'),
  vitality: z.enum(vitalities).optional(),
  disputed: z.boolean().optional(),
};

export type MessageFilter = z.infer<z.ZodObject<typeof messageFilterShape>>;
export type MemoryFilter = z.infer<z.ZodObject<typeof memoryFilterShape>>;
export type Filters = MessageFilter & MemoryFilter;

/** The filters among a call's options. */
export function filtersOf({
  where,
  conversation,
  onlyScope,
  kinds,
  tags,
  entity,
  vitality,
  disputed,
}: Filters): Filters {
  return { where, conversation, onlyScope, kinds, tags, entity, vitality, disputed };
}

export function filtersMessages({ where = {}, conversation }: MessageFilter): boolean {
  return Object.keys(where).length > 0 || conversation !== undefined;
}

export function filtersMemories({ kinds, tags, entity, vitality, disputed }: MemoryFilter): boolean {
  return Boolean(kinds?.length || tags?.length) || (entity ?? vitality ?? disputed) !== undefined;
}

export function isFiltered(filters: Filters): boolean {
  return filtersMessages(filters) || filtersMemories(filters) || filters.onlyScope !== undefined;
}

/** Applies the filters that need only the memory's own fields. */
export function passesFilters(memory: Memory, { kinds, tags, vitality, disputed }: MemoryFilter): boolean {
  return (
    (!kinds?.length || kinds.includes(memory.kind)) &&
    (!tags?.length || tags.some((tag) => memory.tags.includes(tag))) &&
    (vitality === undefined || memory.vitality === vitality) &&
    (disputed === undefined || memory.disputed === disputed)
  );
}
