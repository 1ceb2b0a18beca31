import type { Usage } from '../../models/usage/usage.js';
import type { UsageOptions } from '../../store/methods/transfer.js';
import { integer } from '../arguments.js';
import type { DefineCommand } from '../cli.js';
import { examples, GROUPS } from '../help.js';
import { details, oneLine, plural, table } from '../output/terminal.js';

export const define: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.models)
    .description("count the subject's language-model calls and tokens")
    .option('--days <n>', 'how many days, today included (default: 30)', integer)
    .addHelpText('after', examples('sediment usage --days 1'))
    .action(async (options: UsageOptions) => {
      cli.print(await cli.withMemory((memory) => memory.usage(options)), renderUsage);
    });
};

function renderUsage({ since, total, items }: Usage): string[] {
  if (items.length === 0) return [`No language model was called since ${since}.`];
  return table([
    ...items.map((item): [string, string] => [
      oneLine(`${item.day} ${item.model} ${item.purpose}`),
      counts(item),
    ]),
    [`Since ${since}`, counts(total)],
  ]);
}

function counts({ calls, failures, inputTokens, outputTokens }: Usage['total']): string {
  return details(
    plural(calls, 'call'),
    failures > 0 && `${failures} failed`,
    `${plural(inputTokens, 'token')} in`,
    `${outputTokens.toLocaleString('en')} out`,
  );
}
