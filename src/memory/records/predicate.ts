import { z } from 'zod';
import { limits } from '../limits.js';
import { permanences } from '../vocabulary.js';

const predicateName = z.string().min(1).max(limits.name).transform(predicateKey).pipe(z.string().min(1));

export const predicateSchema = z.strictObject({
  name: predicateName,
  aliases: z.array(predicateName).max(50).default([]),
  cardinality: z.enum(['one', 'many']).default('many'),
  temporal: z
    .boolean()
    .default(false)
    .describe('Each value is an observation with a time, and replaces none.'),
  edge: z.enum(['narrative', 'structural']).nullable().default(null),
  permanence: z.enum(permanences).default('standard'),
});
export type Predicate = z.output<typeof predicateSchema>;
export type PredicateDefinition = z.input<typeof predicateSchema>;

/** "Lives in", "livesIn" and "lives-in" are all `lives_in`. */
export function predicateKey(name: string): string {
  const words = name
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu);
  return words?.join('_') ?? '';
}

/** Finds a predicate by its name or an alias. */
export type Registry = (name: string | undefined) => Predicate | undefined;

/** Later definitions win. */
export function registryOf(predicates: Predicate[]): Registry {
  const byName = new Map(
    predicates.flatMap((predicate) =>
      [predicate.name, ...predicate.aliases].map((name) => [name, predicate] as const),
    ),
  );
  return (name) => (name === undefined ? undefined : byName.get(predicateKey(name)));
}
