import { Option } from 'commander';
import { vitalities } from '../../memory/records/memory.js';
import type { ListOptions } from '../../store/schemas/browsing-schemas.js';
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
    .option('--kinds <kinds>', 'such as preference,rule', list)
    .option('--states <states>', 'any of active,resolved,retracted', list)
    .option('--entity <name>', 'only those that mention this person, place or thing')
    .option('--only-scope <name>', 'only those of this scope, without "global"')
    .option('--disputed', 'only those that conflict with another')
    .addOption(new Option('--vitality <level>', 'by how far they have faded').choices(vitalities))
    .addHelpText(
      'after',
      examples('sediment list --kinds rule,constraint', 'sediment list --as-of 2025-06-01'),
    )
    .action(async (options: ListOptions) => {
      const page = await cli.withMemory((memory) => memory.list(options));
      cli.print(page, ({ items }) => (items.length > 0 ? renderMemories(page) : 'No memories.'));
    });
};
