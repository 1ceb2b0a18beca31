import type { SeparateOptions } from '../../store/methods/writing.js';
import type { DefineCommand } from '../cli.js';
import { examples, GROUPS } from '../help.js';
import { renderMemory } from '../output/memories.js';

export const define: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.review)
    .description('undo a wrong replacement or dispute, so that both memories stand')
    .argument('<id>', "the memory's id")
    .option('--from <id>', 'part it from this memory only')
    .addHelpText('after', examples('sediment separate m_0my2orddvdye7rby'))
    .action(async (id: string, options: SeparateOptions) => {
      cli.print(await cli.withMemory((memory) => memory.separate(id, options)), renderMemory);
    });
};
