import type { CandidatesOptions } from '../../store/methods/staging.js';
import { list } from '../arguments.js';
import type { DefineCommand } from '../cli.js';
import { examples, GROUPS } from '../help.js';
import { renderCandidates } from '../output/candidates.js';
import { withPageOptions } from '../shared-options.js';

export const define: DefineCommand = (command, cli) => {
  withPageOptions(command)
    .helpGroup(GROUPS.review)
    .description('list the candidates that wait for a decision')
    .option('--statuses <statuses>', 'any of pending,held,stale', list)
    .addHelpText('after', examples('sediment candidates --statuses held'))
    .action(async (options: CandidatesOptions) => {
      cli.print(await cli.withMemory((memory) => memory.candidates(options)), renderCandidates);
    });
};
