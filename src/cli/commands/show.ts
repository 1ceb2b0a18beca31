import type { ShowOptions } from '../../store/methods/reading.js';
import type { DefineCommand } from '../cli.js';
import { examples, GROUPS } from '../help.js';
import { renderInFull } from '../output/memories.js';

export const define: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.read)
    .description('show one memory with all of its evidence')
    .argument('<id>', "the memory's id")
    .option('--change-id <id>', 'as it stood at this change')
    .addHelpText('after', examples('sediment show m_0my2orddvdye7rby'))
    .action(async (id: string, options: ShowOptions) => {
      cli.print(await cli.withMemory((memory) => memory.show(id, options)), renderInFull);
    });
};
