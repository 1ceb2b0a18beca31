import { Argument } from 'commander';
import { feedbackSchema } from '../../store/methods/writing.js';
import type { DefineCommand } from '../cli.js';
import { examples, GROUPS } from '../help.js';
import { renderMemory } from '../output/memories.js';
import { details, indent } from '../output/terminal.js';

export const define: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.change)
    .description('say how following a memory turned out; rules mature on this')
    .argument('<id>', "the memory's id")
    .addArgument(new Argument('<verdict>', 'how it turned out').choices(feedbackSchema.options))
    .addHelpText('after', examples('sediment feedback m_0my2orddvdye7rby helpful'))
    .action(async (id: string, verdict: 'helpful' | 'harmful') => {
      cli.print(await cli.withMemory((memory) => memory.feedback(id, verdict)), (memory) => [
        ...renderMemory(memory),
        ...indent([
          details(
            `${memory.helpful} helpful`,
            `${memory.harmful} harmful`,
            memory.maturity?.replace('_', '-'),
          ),
        ]),
      ]);
    });
};
