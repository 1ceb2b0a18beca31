import type { DefineCommand } from '../cli.js';
import { examples, GROUPS } from '../help.js';
import { renderMemory } from '../output/memories.js';

export const define: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.change)
    .description('move a memory, with its history, to another scope')
    .argument('<id>', "the memory's id")
    .argument('<to>', 'the scope: "global", a project or an agent')
    .addHelpText('after', examples('sediment move m_0my2orddvdye7rby global'))
    .action(async (id: string, to: string) => {
      cli.print(await cli.withMemory((memory) => memory.move(id, to)), renderMemory);
    });
};
