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

/** The predicates that every store knows. */
export const seedPredicates: PredicateDefinition[] = [
  { name: 'name', aliases: ['is_named', 'is_called'], cardinality: 'one', permanence: 'permanent' },
  { name: 'birthday', aliases: ['born_on', 'date_of_birth'], cardinality: 'one', permanence: 'permanent' },
  {
    name: 'lives_in',
    aliases: ['resides_in', 'home_city', 'based_in'],
    cardinality: 'one',
    permanence: 'stable',
  },
  {
    name: 'occupation',
    aliases: ['job', 'job_title', 'works_as', 'profession'],
    cardinality: 'one',
    permanence: 'stable',
  },
  { name: 'employer', cardinality: 'one', permanence: 'stable' },
  { name: 'allergic_to', aliases: ['allergy'], permanence: 'permanent' },
  { name: 'speaks', aliases: ['language'], permanence: 'stable' },
  { name: 'likes', aliases: ['enjoys', 'loves'], permanence: 'stable' },
  { name: 'preference', aliases: ['prefers'], permanence: 'stable' },
  { name: 'current_interest' },

  { name: 'event', aliases: ['attended', 'visited'], temporal: true, permanence: 'ephemeral' },
  { name: 'measurement', aliases: ['measured'], temporal: true, permanence: 'volatile' },
  { name: 'interaction', aliases: ['met_with'], temporal: true, permanence: 'ephemeral' },

  { name: 'planned_dinner_with', edge: 'narrative', permanence: 'volatile' },
  { name: 'wake_coordination', edge: 'narrative', permanence: 'volatile' },
  { name: 'social_exchange_with', edge: 'narrative', permanence: 'ephemeral' },

  {
    name: 'works_at',
    aliases: ['employed_by', 'works_for'],
    edge: 'structural',
    cardinality: 'one',
    permanence: 'stable',
  },
  {
    name: 'married_to',
    aliases: ['spouse_of'],
    edge: 'structural',
    cardinality: 'one',
    permanence: 'stable',
  },
  { name: 'reports_to', edge: 'structural', cardinality: 'one', permanence: 'stable' },
  { name: 'friend_of', aliases: ['friends_with'], edge: 'structural', permanence: 'stable' },
  { name: 'sibling_of', aliases: ['brother_of', 'sister_of'], edge: 'structural', permanence: 'permanent' },
  { name: 'parent_of', aliases: ['mother_of', 'father_of'], edge: 'structural', permanence: 'permanent' },
  { name: 'child_of', aliases: ['son_of', 'daughter_of'], edge: 'structural', permanence: 'permanent' },
  { name: 'member_of', edge: 'structural', permanence: 'stable' },
  { name: 'lives_with', edge: 'structural', permanence: 'stable' },
  { name: 'leads', edge: 'structural', permanence: 'stable' },
];

let seeds: { predicates: Predicate[]; registry: Registry } | undefined;

/** Built on first use, since a process that only reads may never need them. */
export function seeded(): NonNullable<typeof seeds> {
  if (seeds) return seeds;
  const predicates = seedPredicates.map((definition) => predicateSchema.parse(definition));
  seeds = { predicates, registry: registryOf(predicates) };
  return seeds;
}
