import type { DefineCommand } from '../cli.js';
import { examples, GROUPS } from '../help.js';
import { renderEntity } from '../output/entities.js';

export const define: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.entities)
    .description('merge an entity into another, or give one an alias')
    .argument('<name>', 'an entity, or a new name')
    .argument('<into>', 'the entity that it stands for')
    .addHelpText('after', examples('sediment merge Bob Robert'))
    .action(async (name: string, into: string) => {
      cli.print(await cli.withMemory((memory) => memory.merge(name, into)), renderEntity);
    });
};
