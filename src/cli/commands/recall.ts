import type { RecallOptions } from '../../recall/recall-schemas.js';
import { integer } from '../arguments.js';
import type { DefineCommand } from '../cli.js';
import { examples, GROUPS } from '../help.js';
import { renderHits } from '../output/hits.js';
import { textFrom } from '../read-input.js';
import { withRecallOptions } from '../shared-options.js';

export const define: DefineCommand = (command, cli) => {
  withRecallOptions(command)
    .helpGroup(GROUPS.read)
    .description('find the memories and messages that bear on a query')
    .argument('[query...]', 'plain words (default: stdin)')
    .option('--limit <n>', 'how many hits to show (default: 10)', integer)
    .option('--explain', 'show what each hit owes its score to')
    .addHelpText(
      'after',
      examples(
        'sediment recall "where does Maya live?"',
        'sediment recall employer --as-of 2025-06-01',
        'sediment recall deploys --only memories --explain',
      ),
    )
    .action(async (words: string[], options: RecallOptions) => {
      const query = await textFrom(words);
      const result = await cli.withMemory((memory) => memory.recall(query, options));
      cli.notify(...result.notices);
      cli.print(result, ({ hits }) => (hits.length > 0 ? renderHits(hits) : 'Nothing relevant.'));
    });
};
