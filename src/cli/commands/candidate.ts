import type { DefineCommand } from '../cli.js';
import { examples, GROUPS } from '../help.js';
import { renderCandidate } from '../output/candidates.js';

export const define: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.review)
    .description('show one candidate, waiting or decided')
    .argument('<id>', "the candidate's id")
    .addHelpText('after', examples('sediment candidate c_0my2orddvdye7rby'))
    .action(async (id: string) => {
      cli.print(await cli.withMemory((memory) => memory.candidate(id)), renderCandidate);
    });
};
