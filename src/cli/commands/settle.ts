import type { SettleOptions } from '../../store/methods/staging.js';
import type { DefineCommand } from '../cli.js';
import { examples, GROUPS } from '../help.js';
import { renderOutcome } from '../output/outcomes.js';

export const define: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.review)
    .description("end a dispute in one memory's favour, by retracting the others")
    .argument('<id>', 'the memory that holds')
    .option('--reason <text>', 'why, for their history')
    .addHelpText('after', examples('sediment settle m_0my2orddvdye7rby --reason "Checked the invitation."'))
    .action(async (id: string, options: SettleOptions) => {
      cli.print(await cli.withMemory((memory) => memory.settle(id, options)), ({ results }) =>
        results.map(renderOutcome),
      );
    });
};
