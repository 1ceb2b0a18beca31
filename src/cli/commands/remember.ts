import { Option } from 'commander';
import { kinds, permanences } from '../../memory/vocabulary.js';
import type { RememberOptions } from '../../store/schemas/writing-schemas.js';
import { keyValue, textFrom, time } from '../arguments.js';
import type { DefineCommand } from '../cli.js';
import { examples, GROUPS } from '../help.js';
import { renderConsolidation } from '../output/consolidation.js';
import { renderOutcome } from '../output/outcomes.js';
import { settle } from '../settle.js';

export const define: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.write)
    .description('keep a statement, always')
    .argument('[text...]', 'what to remember (default: stdin)')
    .addOption(
      new Option('--kind <kind>', 'what sort of memory it is').choices(
        kinds.filter((kind) => kind !== 'insight' && kind !== 'summary'),
      ),
    )
    .addOption(new Option('--permanence <class>', 'how slowly it fades').choices(permanences))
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
        await cli.withMemory(async (memory) => {
          const result = await memory.remember(text, options);
          const report = consolidate ? await settle(cli, memory) : undefined;
          const didMore = report && report.episodes + report.pending > 0;
          cli.print(result, ({ results }) => [
            ...results.map(renderOutcome),
            ...(didMore ? renderConsolidation(report) : []),
          ]);
        });
      },
    );
};
