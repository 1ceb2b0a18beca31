import { SedimentError } from '../../memory/errors.js';
import { type Binding, transact } from '../binding.js';
import { isId } from '../new-id.js';
import { redirect } from './merges.js';
import { addNames, dropAliases, entityIdOf, findEntities } from './names.js';
import { requireEntity } from './read-entities.js';

/** Makes `name` stand for the entity `into`: a known entity is redirected, and any other name becomes an alias. */
export function mergeEntity(binding: Binding, name: string, into: string): Promise<void> {
  return transact(binding, async (binding) => {
    const target = await requireEntity(binding, into);
    const isKnown = (await findEntities(binding, [name])).size > 0 || isId('n', name);
    if (!isKnown) return addNames(binding, target.id, [name]);
    const source = await requireEntity(binding, name);
    if (source.id !== target.id) await redirect(binding, [source.id], target.id);
  });
}

/** Undoes a merge or drops an alias. Gives the id of the entity that the name stood for. */
export function unmergeEntity(binding: Binding, name: string): Promise<string> {
  return transact(binding, async (binding) => {
    const root = await requireEntity(binding, name);
    const id = await entityIdOf(binding, name);
    if ((await dropAliases(binding, [name])) > 0) return root.id;
    if (id === root.id) {
      throw new SedimentError(
        'invalid_input',
        `${JSON.stringify(name)} is neither an alias nor merged into another entity.`,
      );
    }
    await redirect(binding, [id], null);
    return root.id;
  });
}
