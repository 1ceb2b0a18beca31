import type { DefineCommand } from '../cli.js';
import { examples, GROUPS } from '../help.js';
import { renderEntityDetails } from '../output/entities.js';

export const define: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.entities)
    .description("show an entity's relations and neighbours")
    .argument('<name>', 'any of its names, or its id')
    .addHelpText('after', examples('sediment entity "Acme Freight"', 'sediment list --entity "Acme Freight"'))
    .action(async (name: string) => {
      cli.print(await cli.withMemory((memory) => memory.entity(name)), renderEntityDetails);
    });
};
