import type { DefineCommand } from '../cli.js';
import { examples, GROUPS } from '../help.js';
import { renderMemory } from '../output/memories.js';

export const define: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.change)
    .description('say that a memory still holds, which restarts its decay')
    .argument('<id>', "the memory's id")
    .addHelpText('after', examples('sediment list --vitality fading', 'sediment confirm m_0my2orddvdye7rby'))
    .action(async (id: string) => {
      cli.print(await cli.withMemory((memory) => memory.confirm(id)), renderMemory);
    });
};
