import { SedimentError } from '../memory/errors.js';
import { limits } from '../memory/limits.js';
import { type Predicate, type Registry, registryOf, seeded } from '../memory/records/predicate.js';
import { type Binding, ensureSubject, transact } from './binding.js';
import { selectFrom, upsertRows } from './queries.js';

/** The seeded predicates and the subject's own, which take precedence. */
export async function loadRegistry(binding: Binding): Promise<Registry> {
  const own = await ownPredicates(binding);
  return own.length === 0 ? seeded().registry : registryOf([...seeded().predicates, ...own]);
}

export async function listPredicates(binding: Binding): Promise<Predicate[]> {
  const all = [...seeded().predicates, ...(await ownPredicates(binding))];
  const byName = new Map(all.map((predicate) => [predicate.name, predicate]));
  return [...byName.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** Adds a predicate, or replaces one of the same name. Existing memories are not re-evaluated. */
export function definePredicate(binding: Binding, predicate: Predicate): Promise<void> {
  return transact(binding, async (binding) => {
    const { subject } = binding;
    const own = await ownPredicates(binding);
    if (own.length >= limits.predicates && !own.some(({ name }) => name === predicate.name)) {
      throw new SedimentError(
        'limit_exceeded',
        `A subject can define up to ${limits.predicates} predicates.`,
      );
    }
    const registry = await loadRegistry(binding);
    for (const name of [predicate.name, ...predicate.aliases]) {
      const holder = registry(name)?.name ?? predicate.name;
      if (holder !== predicate.name) {
        throw new SedimentError('invalid_input', `predicate: "${name}" is a name of "${holder}" already.`);
      }
    }
    const definition = JSON.stringify(predicate);
    await ensureSubject(binding);
    await upsertRows(binding, 'predicates', ['name'], [{ subject, name: predicate.name, definition }]);
  });
}

async function ownPredicates(binding: Binding): Promise<Predicate[]> {
  const rows = await selectFrom(binding, 'predicates').select('definition').execute();
  return rows.map(({ definition }) => JSON.parse(definition));
}
