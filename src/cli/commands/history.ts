import type { PageOptions } from '../../store/methods/reading.js';
import type { DefineCommand } from '../cli.js';
import { examples, GROUPS } from '../help.js';
import { renderChange, renderMemories } from '../output/memories.js';
import { withPageOptions } from '../shared-options.js';

export const define: DefineCommand = (command, cli) => {
  withPageOptions(command)
    .helpGroup(GROUPS.read)
    .description("show a memory's changes, and the values before and after it")
    .argument('<id>', "the memory's id")
    .addHelpText('after', examples('sediment history m_0my2orddvdye7rby'))
    .action(async (id: string, options: PageOptions) => {
      cli.print(await cli.withMemory((memory) => memory.history(id, options)), (page) =>
        renderMemories(page, renderChange),
      );
    });
};
