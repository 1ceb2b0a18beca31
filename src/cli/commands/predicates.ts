import type { DefineCommand } from '../cli.js';
import { examples, GROUPS } from '../help.js';
import { renderPredicates } from '../output/entities.js';

export const define: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.entities)
    .description('list the attributes whose behaviour is registered')
    .addHelpText('after', examples('sediment predicates'))
    .action(async () => {
      cli.print(await cli.withMemory((memory) => memory.predicates()), ({ items }) =>
        renderPredicates(items),
      );
    });
};
