import type { AskOptions } from '../../recall/ask/ask-schemas.js';
import { integer, textFrom, time, withViewOptions } from '../arguments.js';
import type { DefineCommand } from '../cli.js';
import { examples, GROUPS } from '../help.js';
import { renderAnswer } from '../output/answer.js';

export const define: DefineCommand = (command, cli) => {
  withViewOptions(command)
    .helpGroup(GROUPS.read)
    .description('answer a question from memory, and quote the source')
    .argument('[question...]', 'in plain words (default: stdin)')
    .option('--now <time>', 'when it is asked, for words like "last week"', time)
    .option('--limit <n>', 'the most hits to answer from (default: 20)', integer)
    .addHelpText(
      'after',
      examples(
        'sediment ask "Which port does staging use?"',
        'sediment ask --as-of 2025-06-01 "Where do I live?"',
      ),
    )
    .action(async (words: string[], options: AskOptions) => {
      const question = await textFrom(words);
      const result = await cli.withExistingMemory((memory) =>
        memory.ask(question, { ...options, ...cli.longRunning }),
      );
      cli.notify(...result.notices);
      cli.print(result, renderAnswer);
    });
};
