import type { PredicateDefinition } from '../../memory/records/predicate.js';
import { entityTypes, permanences } from '../../memory/vocabulary.js';
import type { EntitiesOptions } from '../../store/methods/upkeep.js';
import type { DefineCommand } from '../cli.js';
import { GROUPS, list, withPageOptions } from '../command.js';
import { renderEntity, renderEntityDetails, renderPredicates } from '../output/memories.js';

const entities: DefineCommand = (command, cli) => {
  withPageOptions(command)
    .helpGroup(GROUPS.entities)
    .description('list the people, places and things that memories mention')
    .option('--search <text>', 'part of a name or an alias')
    .choice('--type <type>', 'only of this type', entityTypes)
    .examples('sediment entities --type person')
    .action((options: EntitiesOptions) =>
      cli.printPage(
        (memory) => memory.entities(options),
        (items) => items.map(renderEntity),
        'No entities.',
      ),
    );
};

const entity: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.entities)
    .description("show an entity's relations and neighbours")
    .argument('<name>', 'any of its names, or its id')
    .examples('sediment entity "Acme Freight"', 'sediment list --entity "Acme Freight"')
    .action((name: string) => cli.printResult((memory) => memory.entity(name), renderEntityDetails));
};

const merge: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.entities)
    .description('merge an entity into another, or give one an alias')
    .argument('<name>', 'an entity, or a new name')
    .argument('<into>', 'the entity that it stands for')
    .examples('sediment merge Bob Robert')
    .action((name: string, into: string) =>
      cli.printResult((memory) => memory.merge(name, into), renderEntity),
    );
};

const unmerge: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.entities)
    .description('undo a merge, or drop an alias')
    .argument('<name>', 'the name that was merged')
    .examples('sediment unmerge Bob')
    .action((name: string) => cli.printResult((memory) => memory.unmerge(name), renderEntity));
};

const predicates: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.entities)
    .description('list the attributes whose behaviour is registered')
    .examples('sediment predicates')
    .action(() => cli.printPage((memory) => memory.predicates(), renderPredicates, ''));
};

const definePredicate: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.entities)
    .description('register an attribute, such as one that has a single value at a time')
    .argument('<name>', 'as `sediment show` gives it under "About"')
    .option('--aliases <names>', 'its other names', list)
    .choice('--cardinality <count>', 'how many values hold at once (default: many)', ['one', 'many'])
    .option('--temporal', 'each value is a dated observation, and replaces none')
    .choice('--edge <kind>', 'its value is another entity', ['narrative', 'structural'])
    .choice('--permanence <class>', 'how slowly its values fade', permanences)
    .examples('sediment define-predicate drives --cardinality one --permanence stable')
    .action(async (name: string, options: Omit<PredicateDefinition, 'name'>) => {
      const predicate = await cli.withMemory((memory) => memory.definePredicate({ name, ...options }), {
        create: true,
      });
      cli.print(predicate, () => renderPredicates([predicate]));
    });
};

export const commands = { entities, entity, merge, unmerge, predicates, 'define-predicate': definePredicate };
