import type { DefineCommand } from '../cli.js';
import { examples, GROUPS } from '../help.js';
import { oneLine } from '../output/terminal.js';

export const define: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.maintain)
    .description('copy a SQLite store, even while it is in use')
    .argument('<file>', 'a new file, which --db can open')
    .addHelpText('after', examples('sediment backup memory-2026-10-29.db'))
    .action((file: string) =>
      cli.withStore(async (store) => {
        const backup = await store.backup(file, cli.longRunning);
        cli.print(
          backup,
          ({ path, bytes }) => `Copied the store to ${oneLine(path)} (${(bytes / 1e6).toFixed(1)} MB).`,
        );
      }),
    );
};
