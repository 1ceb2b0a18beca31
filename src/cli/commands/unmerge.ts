import type { DefineCommand } from '../cli.js';
import { examples, GROUPS } from '../help.js';
import { renderEntity } from '../output/entities.js';

export const define: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.entities)
    .description('undo a merge, or drop an alias')
    .argument('<name>', 'the name that was merged')
    .addHelpText('after', examples('sediment unmerge Bob'))
    .action(async (name: string) => {
      cli.print(await cli.withMemory((memory) => memory.unmerge(name)), renderEntity);
    });
};
