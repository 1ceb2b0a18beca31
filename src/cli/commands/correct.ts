import type { ChangeOptions } from '../../store/methods/writing.js';
import { withChangeOptions } from '../change-state.js';
import type { DefineCommand } from '../cli.js';
import { examples } from '../help.js';
import { renderOutcome } from '../output/outcomes.js';
import { textFrom } from '../read-input.js';

export const define: DefineCommand = (command, cli) => {
  withChangeOptions(command)
    .description('give a memory new words')
    .argument('[text...]', 'what it should say (default: stdin)')
    .addHelpText('after', examples('sediment correct m_0my2orddvdye7rby "Deploys happen on Mondays."'))
    .action(async (id: string, words: string[], options: ChangeOptions) => {
      const text = await textFrom(words);
      cli.print(await cli.withMemory((memory) => memory.correct(id, text, options)), renderOutcome);
    });
};
