import { Option } from 'commander';
import type { PredicateDefinition } from '../../memory/records/predicate.js';
import { permanences } from '../../memory/vocabulary.js';
import { list } from '../arguments.js';
import type { DefineCommand } from '../cli.js';
import { examples, GROUPS } from '../help.js';
import { renderPredicates } from '../output/entities.js';

export const define: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.entities)
    .description('register an attribute, such as one that has a single value at a time')
    .argument('<name>', 'as `sediment show` gives it under "About"')
    .option('--aliases <names>', 'its other names', list)
    .addOption(
      new Option('--cardinality <count>', 'how many values hold at once (default: many)').choices([
        'one',
        'many',
      ]),
    )
    .option('--temporal', 'each value is a dated observation, and replaces none')
    .addOption(
      new Option('--edge <kind>', 'its value is another entity').choices(['narrative', 'structural']),
    )
    .addOption(new Option('--permanence <class>', 'how slowly its values fade').choices(permanences))
    .addHelpText('after', examples('sediment define-predicate drives --cardinality one --permanence stable'))
    .action(async (name: string, options: Omit<PredicateDefinition, 'name'>) => {
      const predicate = await cli.withMemory((memory) => memory.definePredicate({ name, ...options }), {
        create: true,
      });
      cli.print(predicate, () => renderPredicates([predicate]));
    });
};
