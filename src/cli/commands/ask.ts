import type { AskOptions } from '../../recall/ask/ask-schemas.js';
import { integer, json } from '../arguments.js';
import type { DefineCommand } from '../cli.js';
import { examples, GROUPS } from '../help.js';
import { renderAnswer } from '../output/answer.js';
import { textFrom } from '../read-input.js';
import { withRecallOptions } from '../shared-options.js';

export const define: DefineCommand = (command, cli) => {
  withRecallOptions(command)
    .helpGroup(GROUPS.read)
    .description('answer a question from memory, and quote the source')
    .argument('[question...]', 'in plain words (default: stdin)')
    .option('--limit <n>', 'the most hits to answer from (default: 20)', integer)
    .option('--searches <n>', 'how many more searches a language model may ask for (default: 6)', integer)
    .option('--schema <json>', 'a JSON Schema, for a typed answer from a language model', json)
    .option('--explain', 'show what was recalled, and what each hit owes its score to')
    .addHelpText(
      'after',
      examples(
        'sediment ask "Which port does staging use?"',
        'sediment ask --as-of 2025-06-01 "Where do I live?"',
      ),
    )
    .action(async (words: string[], options: AskOptions) => {
      const question = await textFrom(words);
      const result = await cli.withMemory((memory) =>
        memory.ask(question, { ...options, ...cli.longRunning }),
      );
      cli.notify(...result.notices);
      cli.print(result, renderAnswer);
    });
};
