import { Argument } from 'commander';
import { type OperationName, operationNames } from '../../operations/open-operations.js';
import type { DefineCommand } from '../cli.js';
import { examples, GROUPS } from '../help.js';
import { textFrom } from '../read-input.js';
import { toStoreOptions } from '../settings.js';

export const define: DefineCommand = (command, cli) => {
  const name = new Argument('<name>', 'in capitals or not').choices(operationNames);
  const checked = name.parseArg as (value: string, previous: unknown) => string;
  command
    .helpGroup(GROUPS.models)
    .description('run one of the nine operations on a text, and print its JSON; no store is touched')
    .addArgument(name.argParser((value) => checked(value.toLowerCase(), undefined)))
    .argument('[text...]', 'the input in its text form (default: stdin)')
    .addHelpText(
      'after',
      examples(
        'sediment op classify "Lena is allergic to sesame."',
        `printf 'Memory A [f1]: Lena lives in Graz.\\nMemory B [f2]: Lena moved to Linz.' | sediment op reconcile`,
      ),
    )
    .action(async (operation: OperationName, words: string[]) => {
      const input = await textFrom(words);
      const { openOperations } = await import('../../operations/open-operations.js');
      const { signal, onProgress } = cli.longRunning;
      const operations = await openOperations({ ...toStoreOptions(cli.settings), onProgress });
      try {
        const { notices = [], ...output }: { notices?: string[] } & object = await operations[operation](
          input,
          { signal },
        );
        cli.notify(...notices);
        cli.printJson(output);
      } finally {
        await operations.close();
      }
    });
};
