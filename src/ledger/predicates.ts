import { type Predicate, predicateSchema, type Registry, registryOf } from '../memory/predicate.js';
import { seedPredicates } from '../memory/seed-predicates.js';
import type { Binding } from './binding.js';

const seeded: Predicate[] = seedPredicates.map((definition) => predicateSchema.parse(definition));
const seededRegistry = registryOf(seeded);

/** The seeded predicates, with the subject's own over them. */
export async function loadRegistry({ database, subject }: Binding): Promise<Registry> {
  const rows = await database
    .selectFrom('predicates')
    .select('definition')
    .where('subject', '=', subject)
    .execute();
  return rows.length === 0
    ? seededRegistry
    : registryOf([...seeded, ...rows.map(({ definition }) => JSON.parse(definition))]);
}
