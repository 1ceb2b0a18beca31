import { z } from 'zod';
import { limits } from '../limits.js';
import { timeSchema } from '../time.js';
import { origins, roles } from '../vocabulary.js';
import { documentPlaceSchema, LONGEST_DOCUMENT_NAME } from './document.js';

/** An identifier chosen by the caller. PostgreSQL can't store NUL or half a surrogate pair. */
export const nameSchema = z
  .string()
  .min(1, 'must not be empty')
  .max(limits.name)
  .refine((name) => name.isWellFormed() && !name.includes('\0'), 'must be valid text without NUL');

export const documentNameSchema = nameSchema.max(LONGEST_DOCUMENT_NAME);

/** zod leaves a key named `__proto__` out of a record, and a filter would match more without it. */
const PROTO = { name: '__proto__', standIn: '\uFFFF__proto__' };

function withKeyRenamed<Value>(record: Value, from: string, to: string): Value {
  if (typeof record !== 'object' || record === null || !Object.hasOwn(record, from)) return record;
  return Object.fromEntries(
    Object.entries(record).map(([key, value]) => [key === from ? to : key, value]),
  ) as Value;
}

/** A record's schema that keeps every key. */
export function withAnyKey<Schema extends z.ZodRecord>(record: Schema) {
  return z.preprocess(
    (given: z.input<Schema>) => withKeyRenamed(given, PROTO.name, PROTO.standIn),
    record.overwrite((parsed) => withKeyRenamed(parsed, PROTO.standIn, PROTO.name)),
  );
}

export const metadataValueSchema = z.union(
  [z.string().max(limits.metadataValue), z.number(), z.boolean(), z.null()],
  {
    error: 'must be a string, number, boolean or null',
  },
);

export const metadataSchema = withAnyKey(
  z
    .record(nameSchema, metadataValueSchema)
    .refine(
      (metadata) => Object.keys(metadata).length <= limits.metadataKeys,
      `may have at most ${limits.metadataKeys} keys`,
    ),
);
export type Metadata = z.infer<typeof metadataSchema>;

const partSchema = z.looseObject({ type: z.string(), text: z.string().max(limits.message).optional() });

export const messageSchema = z.object({
  id: z
    .union([nameSchema, z.number()])
    .nullish()
    .describe('Unique in its conversation. A replay adds nothing; new text under a known id is an edit.'),
  role: z.enum(roles),
  name: nameSchema.nullish().describe('The speaker, whom "I" refers to.'),
  content: z.union([z.string().max(limits.message), z.array(partSchema), z.null()], {
    error: 'must be a string or an array of parts',
  }),
  at: timeSchema.nullish().describe('When it was said.'),
  metadata: metadataSchema.optional(),
});
export type Message = z.input<typeof messageSchema>;

const QUOTED = '#quoted';

/** The id of the episode that holds what was pasted into a message, or attached to it. */
export function quotedIdOf(messageId: string): string {
  return messageId + QUOTED;
}

/** The reverse: the id of the message that quotes an episode, if one does. */
export function quotingIdOf(id: string): string | undefined {
  return id.endsWith(QUOTED) ? id.slice(0, -QUOTED.length) : undefined;
}

export const episodeSchema = z.object({
  id: z.string(),
  externalId: z.string().nullable(),
  scope: z.string(),
  conversation: z.string().nullable(),
  position: z.number().int(),
  role: z.enum(roles),
  speaker: z.string().nullable(),
  origin: z.enum(origins),
  text: z.string(),
  at: z.string().nullable(),
  recordedAt: z.string(),
  metadata: metadataSchema,
  document: documentPlaceSchema.optional(),
});
export type Episode = z.infer<typeof episodeSchema>;
