import { Option } from 'commander';
import { permanences } from '../../memory/vocabulary.js';
import { type RememberOptions, rememberOptionsSchema } from '../../store/methods/writing.js';
import { keyValue, list, time } from '../arguments.js';
import type { DefineCommand } from '../cli.js';
import { consolidateAfterWrite } from '../consolidating.js';
import { examples, GROUPS } from '../help.js';
import { renderOutcome } from '../output/outcomes.js';
import { textFrom } from '../read-input.js';

export const define: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.write)
    .description('keep a statement, always')
    .argument('[text...]', 'what to remember (default: stdin)')
    .addOption(
      new Option('--kind <kind>', 'what sort of memory it is').choices(
        rememberOptionsSchema.shape.kind.unwrap().options,
      ),
    )
    .addOption(new Option('--permanence <class>', 'how slowly it fades').choices(permanences))
    .option('--tags <tags>', 'labels for the memory, such as travel,urgent', list)
    .option('--at <time>', 'when it was said (default: now)', time)
    .option('--metadata <key=value>', 'a label to filter by (repeatable)', keyValue)
    .option('--no-consolidate', 'leave other pending work for later')
    .addHelpText(
      'after',
      examples(
        'sediment remember "Deploys happen on Tuesdays."',
        'sediment --scope billing remember --kind rule "Run the migrations before the tests."',
      ),
    )
    .action(
      async (words: string[], { consolidate, ...options }: RememberOptions & { consolidate: boolean }) => {
        const text = await textFrom(words);
        await cli.withMemory(
          async (memory) => {
            cli.print(await memory.remember(text, options), ({ results }) => results.map(renderOutcome));
            if (consolidate) await consolidateAfterWrite(cli, memory);
          },
          { create: true },
        );
      },
    );
};
