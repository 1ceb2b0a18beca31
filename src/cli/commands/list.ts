import type { ListOptions } from '../../store/methods/reading.js';
import { list } from '../arguments.js';
import type { DefineCommand } from '../cli.js';
import { examples, GROUPS } from '../help.js';
import { renderMemories } from '../output/memories.js';
import { withPageOptions, withViewOptions } from '../shared-options.js';

export const define: DefineCommand = (command, cli) => {
  withPageOptions(withViewOptions(command))
    .helpGroup(GROUPS.read)
    .description('list current memories, newest first')
    .option('--all', 'superseded, resolved and retracted ones too')
    .option('--states <states>', 'any of active,resolved,retracted', list)
    .option('--search <words>', 'only those that have all of these words')
    .addHelpText(
      'after',
      examples('sediment list --kinds rule,constraint', 'sediment list --as-of 2025-06-01'),
    )
    .action(async (options: ListOptions) => {
      const page = await cli.withMemory((memory) => memory.list(options));
      cli.print(page, ({ items }) => (items.length > 0 ? renderMemories(page) : 'No memories.'));
    });
};
