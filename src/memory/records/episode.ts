import { z } from 'zod';
import { limits } from '../limits.js';
import { timeSchema } from '../time.js';
import { origins, roles } from '../vocabulary.js';

// A document is stored as one conversation with an episode for each section, so the code that searches, exports or
// erases episodes handles documents too.
export const DOCUMENT_PREFIX = 'document:';
/**
 * The prefix of a section's external id. It distinguishes a document from a chat whose name begins with `document:`.
 */
export const SECTION_PREFIX = 'section:';

/** Shorter than `limits.name`, to leave room for `DOCUMENT_PREFIX`. */
const MAX_DOCUMENT_NAME_LENGTH = 200;

export const documentPlaceSchema = z.object({
  name: z.string(),
  heading: z.string().nullable().describe('The headings above the words, joined by " > ".'),
  page: z.number().int().nullable().describe('In a PDF, counted from 1.'),
});
export type DocumentPlace = z.infer<typeof documentPlaceSchema>;

export const documentSchema = z.object({
  name: z.string(),
  scope: z.string(),
  sections: z.number().int(),
  updatedAt: z.string().describe('When an import last changed its text.'),
});
export type DocumentSummary = z.infer<typeof documentSchema>;

/**
 * The `document` field of a stored episode, or no field if the episode is not a document's section. `metadata` is JSON.
 */
export function documentFieldOf(episode: {
  conversation: string;
  externalId: string | null;
  metadata: string;
}): { document?: DocumentPlace } {
  const { conversation, externalId, metadata } = episode;
  if (!conversation.startsWith(DOCUMENT_PREFIX) || !externalId?.startsWith(SECTION_PREFIX)) return {};
  const { heading, page } = JSON.parse(metadata);
  return {
    document: {
      name: conversation.slice(DOCUMENT_PREFIX.length),
      heading: typeof heading === 'string' ? heading : null,
      page: Number.isSafeInteger(page) ? page : null,
    },
  };
}

/** As in `document "travel", page 3`. */
export function describePlace({ name, heading, page }: DocumentPlace): string {
  return [`document "${name}"`, heading, page && `page ${page}`].filter(Boolean).join(', ');
}

/** An identifier chosen by the caller. PostgreSQL can't store NUL or half a surrogate pair. */
export const nameSchema = z
  .string()
  .min(1, 'must not be empty')
  .max(limits.name)
  .refine((name) => name.isWellFormed() && !name.includes('\0'), 'must be valid text without NUL');

export const documentNameSchema = nameSchema.max(MAX_DOCUMENT_NAME_LENGTH);

/** zod drops a record's `__proto__` key, which would widen a filter. The key is renamed while zod parses the record. */
const PROTO = { name: '__proto__', standIn: '\uFFFF__proto__' };

function withKeyRenamed<Value>(record: Value, from: string, to: string): Value {
  if (typeof record !== 'object' || record === null || !Object.hasOwn(record, from)) return record;
  return Object.fromEntries(
    Object.entries(record).map(([key, value]) => [key === from ? to : key, value]),
  ) as Value;
}

/** Wraps a record's schema so that it keeps a key named `__proto__`. */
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

/** The inverse of `quotedIdOf`. Undefined for any other id. */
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

export const codingSessionSchema = z.object({
  conversation: z.string(),
  scope: z.string(),
  branch: z.string().nullable().describe('The branch on which it ended.'),
  request: episodeSchema.describe('The first prompt that names something, or else its last message.'),
  last: episodeSchema.describe('The last message of the user or the agent.'),
  files: z.array(z.string()).describe('Those that it edited, the latest first.'),
  todos: z.array(z.string()).describe('Those that it left open.'),
  failing: z.array(z.string()).describe('The commands that it left failing.'),
});
/** A coding agent's session, and where it stopped. */
export type CodingSession = z.infer<typeof codingSessionSchema>;
