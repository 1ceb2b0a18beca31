import { z } from 'zod';
import { limits } from '../../memory/limits.js';
import { entityTypes, permanences } from '../../memory/vocabulary.js';
import { looseEnum } from '../../models/language/json.js';

/** The only predicates in `new_facts` that may point from one entity to another. */
export const NARRATIVE_PREDICATES = ['planned_dinner_with', 'wake_coordination', 'social_exchange_with'];

/** Attributes that state a relation as a plain value, and that relation. A reply may use them, but the prompt omits them. */
export const RELATION_ATTRIBUTES = new Map([['employer', 'works_at']]);

const factKinds = [
  'fact',
  'event',
  'preference',
  'constraint',
  'decision',
  'working_assumption',
  'open_question',
  'lesson',
] as const;

/** Models write an absent value as null, as an empty string, or not at all. */
function optional<Value>(schema: z.ZodType<Value>): z.ZodType<Value | undefined> {
  return z.preprocess((value) => (value === null || value === '' ? undefined : value), schema.optional());
}

const label = z.string().trim().min(1).max(limits.name);
const content = z.string().trim().min(1).max(limits.claim);
/** A bare value may come as a JSON number or boolean. */
const bareValue = z.preprocess(
  (value) => (typeof value === 'number' || typeof value === 'boolean' ? String(value) : value),
  content,
);
const tags = optional(z.array(z.string().trim().max(limits.name)).max(limits.tags));
const permanence = optional(looseEnum(permanences));
const evidenceIdsSchema = z
  .array(label, 'must list the episodes that support it')
  .min(1, 'must not be empty')
  .max(100);

/** Optional, since the four-list format has no quotes. Without one, code searches the episode for the claim's words. */
const quote = optional(
  z
    .string()
    .trim()
    .max(limits.body)
    .transform((words) => (/[\p{L}\p{N}]/u.test(words) ? words : undefined)),
);
/** The id of the stored memory that an item makes untrue, or of the episode in this batch that it corrects. */
const replaces = optional(label);

export const newFactSchema = z.object({
  subject: label,
  predicate: label,
  content: bareValue,
  value: optional(bareValue),
  kind: optional(looseEnum(factKinds)),
  permanence,
  importance: optional(z.number().min(1).max(10)),
  tags,
  entity_id: optional(label),
  object_entity_id: optional(label),
  valid_at: optional(label),
  replaces,
  quote,
  evidence_episode_ids: evidenceIdsSchema,
});
export type NewFact = z.infer<typeof newFactSchema>;

/** A subject, predicate, entity or scope that is repeated here is dropped: those come from the target. */
export const updatedFactSchema = z.object({
  target_id: optional(label),
  content: bareValue,
  value: optional(bareValue),
  permanence,
  valid_at: optional(label),
  refines: optional(z.boolean()),
  quote,
  evidence_episode_ids: evidenceIdsSchema,
});
export type UpdatedFact = z.infer<typeof updatedFactSchema>;

export const newRuleSchema = z.object({
  content,
  tags,
  replaces,
  quote,
  evidence_episode_ids: evidenceIdsSchema,
});
export type NewRule = z.infer<typeof newRuleSchema>;

export const relationSchema = z.object({
  head: label,
  type: label,
  tail: label,
  content: optional(content),
  ended: optional(z.boolean()),
  replaces,
  quote,
  evidence_episode_ids: evidenceIdsSchema.optional(),
});
export type Relation = z.infer<typeof relationSchema>;

export const entitySchema = z.object({
  name: label,
  type: looseEnum(entityTypes).catch('other'),
  aliases: z.array(label).catch([]),
});

export const confirmationSchema = z.string('must be an id, with no evidence').trim().min(1).max(limits.name);

const items = z.array(z.unknown()).max(limits.page).nullish();

/** A reply's lists. Their items are validated one by one later, so that a bad item doesn't fail the whole reply. */
export const replySchema = z
  .object({
    new_facts: items,
    updated_facts: items,
    new_rules: items,
    confirmations: items,
    relations: items,
    entities: items,
  })
  .refine(
    ({ entities: _, ...lists }) => Object.values(lists).some(Array.isArray),
    'has none of the lists new_facts, updated_facts, new_rules and confirmations',
  );
export type Reply = z.infer<typeof replySchema>;

const strings = z.array(z.string());
const maybe = z.string().nullable();
const cited = { evidence_episode_ids: strings, quote: z.string() };

/** The strict schema that is sent to the provider. Evidence comes first, so that the model writes it before the claim. */
export const requestedReplySchema = z.object({
  new_facts: z.array(
    z.object({
      ...cited,
      subject: z.string(),
      entity_id: maybe,
      predicate: z.string(),
      content: z.string(),
      value: maybe,
      kind: z.enum(factKinds),
      permanence: z.enum(permanences),
      importance: z.number(),
      tags: strings,
      valid_at: maybe,
      object_entity_id: maybe,
      replaces: maybe,
    }),
  ),
  updated_facts: z.array(
    z.object({
      ...cited,
      target_id: z.string(),
      content: z.string(),
      value: maybe,
      permanence: z.enum(permanences).nullable(),
      valid_at: maybe,
      refines: z.boolean(),
    }),
  ),
  new_rules: z.array(z.object({ ...cited, content: z.string(), tags: strings, replaces: maybe })),
  relations: z.array(
    z.object({
      ...cited,
      head: z.string(),
      type: z.string(),
      tail: z.string(),
      content: z.string(),
      ended: z.boolean(),
      replaces: maybe,
    }),
  ),
  entities: z.array(z.object({ name: z.string(), type: z.enum(entityTypes), aliases: strings })),
  confirmations: strings,
});
