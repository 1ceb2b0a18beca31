import type { ContextOptions } from '../../recall/recall-schemas.js';
import { integer } from '../arguments.js';
import type { DefineCommand } from '../cli.js';
import { examples, GROUPS } from '../help.js';
import { safe } from '../output/terminal.js';
import { textFrom } from '../read-input.js';
import { withRecallOptions } from '../shared-options.js';

export const define: DefineCommand = (command, cli) => {
  withRecallOptions(command)
    .helpGroup(GROUPS.read)
    .description('print what a prompt should know, within a token budget')
    .argument('[query...]', 'plain words, or "-" for stdin (default: the surface alone)')
    .option('--tokens <n>', 'the budget (default: 2000)', integer)
    .option('--characters <n>', 'a second budget, in characters', integer)
    .option('--limit <n>', 'the most hits to include (default: as many as fit)', integer)
    .option('--no-surface', 'leave out the surface')
    .option('--explain', 'with --json, say what each hit owes its score to')
    .addHelpText('after', examples('sediment context "plan the offsite" --tokens 800', 'sediment context'))
    .action(async (words: string[], options: ContextOptions) => {
      const query = words.length > 0 ? await textFrom(words) : '';
      const result = await cli.withMemory((memory) => memory.context(query, options));
      cli.notify(...result.notices);
      cli.print(result, ({ text }) => safe(text));
    });
};
