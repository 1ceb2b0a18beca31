import { z } from 'zod';
import { limits } from '../limits.js';
import { isoTimeSchema } from '../time.js';
import { entityTypes, kinds, permanences, precisions } from '../vocabulary.js';

const label = z.string().min(1).max(limits.name);

const mentionSchema = z.object({
  name: label,
  type: z.enum(entityTypes),
  aliases: z.array(label).max(20).default([]),
});
export type Mention = z.infer<typeof mentionSchema>;

/** The content of a memory, without its provenance. A candidate's draft and a change each hold one. */
export const statementSchema = z.object({
  kind: z.enum(kinds),
  claim: z.string().trim().min(1).max(limits.claim),
  body: z.string().max(limits.body).optional(),
  whyUseful: z.string().max(limits.claim).optional(),
  entity: label.optional().describe('Whose attribute this is: a speaker, "user", or another name.'),
  predicate: label.optional().describe('The attribute, in snake case. It need not be registered.'),
  value: z.string().max(limits.claim).optional(),
  objectEntity: label.optional(),
  cardinality: z.enum(['one', 'many']).optional().describe('How many values the wording allows at once.'),
  negated: z.boolean().optional(),
  marksChange: z.boolean().optional().describe('The words say that an earlier value no longer holds.'),
  personal: z.boolean().optional().describe('About the person, whatever project they are working on.'),
  validAt: isoTimeSchema.optional().describe('When it became true or happened: the start of that period.'),
  precision: z.enum(precisions).optional(),
  dateEstimated: z.boolean().optional().describe('A model gave `validAt`, and code could not confirm it.'),
  unverified: z.boolean().optional().describe('It was applied in spite of a doubt about its evidence.'),
  permanence: z.enum(permanences).default('standard'),
  importance: z.number().min(0).max(1).default(0.5),
  valence: z.number().min(-1).max(1).default(0),
  tags: z.array(label).max(limits.tags).default([]),
  concepts: z.array(label).max(limits.tags).default([]),
  mentions: z.array(mentionSchema).max(limits.mentions).default([]),
});
export type Statement = z.output<typeof statementSchema>;
export type Draft = z.input<typeof statementSchema>;

/** The form in which names are compared. Only case, width and spacing are ignored, so near names stay apart. */
export function nameKey(name: string): string {
  return name.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ').trim();
}

/**
 * A claim's first clause with the value replaced by `#`. Claims that give different values to one attribute have the
 * same result.
 */
export function withoutValue(claim: string, value: string): string | undefined {
  const at = claim.lastIndexOf(value);
  return at < 0
    ? undefined
    : nameKey(`${claim.slice(0, at)}#${claim.slice(at + value.length).replace(/[,;].*|\.$/s, '')}`);
}

/** A regular expression that matches any of the names as whole words, and prefers the longest. */
export function wholeNames(names: string[], flags = ''): RegExp {
  const escaped = names
    .toSorted((a, b) => b.length - a.length)
    .map((name) => name.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&'));
  return new RegExp(`(?<![\\p{L}\\p{N}])(?:${escaped.join('|')})(?![\\p{L}\\p{N}])`, `gu${flags}`);
}

/** Marks a claim that its speaker gave as a correction of what they had just said. */
export const CORRECTION_TAG = 'correction';
