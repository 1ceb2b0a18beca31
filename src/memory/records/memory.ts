import { z } from 'zod';
import { DAY_MS, formatInstant, parseInstant, toIso, toMs } from '../time.js';
import { bases, kinds, origins, permanences, precisions, states } from '../vocabulary.js';
import { documentPlaceSchema } from './episode.js';

export const changeRefSchema = z.object({ memoryId: z.string(), changeId: z.string() });
export type ChangeRef = z.infer<typeof changeRefSchema>;

export const evidenceSchema = z.object({
  subject: z.string().optional().describe('Only in an answer, with `alsoRead`: whose words they are.'),
  episodeId: z.string(),
  externalId: z.string().nullable(),
  conversation: z.string().nullable(),
  quote: z.string(),
  start: z.number().int().describe("Where the quote begins in the episode's text, in UTF-16 code units."),
  end: z.number().int(),
  speaker: z.string().nullable(),
  at: z.string().nullable(),
  origin: z.enum(origins),
  context: z.boolean().describe('The words only help to read another quote, as a question does its answer.'),
  document: documentPlaceSchema.optional(),
});
export type Evidence = z.infer<typeof evidenceSchema>;

export const vitalities = ['fresh', 'fading', 'dormant'] as const;
export type Vitality = (typeof vitalities)[number];

const maturities = ['candidate', 'established', 'proven', 'anti_pattern'] as const;
export type Maturity = (typeof maturities)[number];

export const memorySchema = z.object({
  id: z.string(),
  changeId: z.string(),
  scope: z.string(),
  kind: z.enum(kinds),
  state: z.enum(states),
  claim: z.string(),
  body: z.string().nullable(),
  whyUseful: z.string().nullable(),
  changeReason: z.string(),
  previousChangeId: z.string().nullable(),
  sourceCandidateIds: z.array(z.string()),
  derivedFrom: z.array(changeRefSchema),
  evidence: z.array(evidenceSchema).describe('Newest first, and context last.'),
  basis: z.enum(bases),
  entity: z.string().nullable(),
  predicate: z.string().nullable(),
  value: z.string().nullable(),
  objectEntity: z.string().nullable(),
  current: z.boolean().describe('Active, and not superseded.'),
  validFrom: z.string().nullable(),
  validTo: z.string().nullable(),
  precision: z.enum(precisions).nullable().describe('Set when the words gave `validFrom`.'),
  dateEstimated: z.boolean().describe('A model gave `validFrom`, and code could not confirm it.'),
  supersededBy: z.string().nullable(),
  disputed: z.boolean(),
  disputedWith: z.array(z.string()),
  questioned: z.boolean().describe('A change to it is held for review.'),
  unverified: z.boolean().describe('It was applied in spite of a doubt, and nobody has said it again.'),
  stale: z.boolean().describe('A source of this insight or summary has changed.'),
  permanence: z.enum(permanences),
  importance: z.number(),
  valence: z.number(),
  tags: z.array(z.string()),
  concepts: z.array(z.string()),
  strength: z.number().describe('Confidence after decay, from 0 to 1.'),
  vitality: z.enum(vitalities),
  lastConfirmedAt: z.string(),
  helpful: z.number().int(),
  harmful: z.number().int(),
  maturity: z.enum(maturities).nullable().describe('For rules only.'),
  recordedAt: z.string(),
});
export type Memory = z.infer<typeof memorySchema>;

export interface Page<Item> {
  items: Item[];
  nextCursor: string | null;
}

export function pageSchema<Item extends z.ZodType>(item: Item) {
  return z.object({ items: z.array(item), nextCursor: z.string().nullable() });
}

export const timelineEntrySchema = z.object({
  date: z.string().nullable().describe('The day on which it happened or began, or else was told.'),
  stated: z
    .boolean()
    .describe("The words gave the date; `memory.precision` says how exactly. If not, it is the message's."),
  happensAfter: z.array(z.string()).describe('Events of the same entity that came just before it.'),
  memory: memorySchema,
});
export type TimelineEntry = z.infer<typeof timelineEntrySchema>;

/**
 * A memory's date in its speaker's time zone: the date that the text gave, or else the day on which it was first said.
 */
export function dayOf({ validFrom, precision, evidence }: Memory): string | null {
  if (validFrom === null) return null;
  if (precision !== null && precision !== 'time') {
    // `validFrom` is midnight in the speaker's zone. If no evidence has that offset, noon UTC of that day gives the
    // date.
    const ms = toMs(validFrom);
    const midnight = evidence
      .map(({ at }) => formatInstant({ ms, offsetMinutes: parseInstant(at ?? '')?.offsetMinutes ?? 0 }))
      .find((local) => local.includes('T00:00:00'));
    return (midnight ?? toIso(ms + DAY_MS / 2)).slice(0, 10);
  }
  const said = evidence.find(({ at }) => at !== null && toMs(at) === toMs(validFrom))?.at;
  return (said ?? validFrom).slice(0, 10);
}
