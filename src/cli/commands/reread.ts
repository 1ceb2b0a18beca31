import type { DefineCommand } from '../cli.js';
import { examples, GROUPS } from '../help.js';
import { details, oneLine, plural, style } from '../output/terminal.js';

export const define: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.maintain)
    .description('read the stored messages again with the present engine')
    .option('--dry-run', 'list what would change, and change nothing')
    .addHelpText('after', examples('sediment reread --dry-run', 'sediment reread'))
    .action(async ({ dryRun }: { dryRun?: boolean }) => {
      const report = await cli.withMemory((memory) => memory.reread({ dryRun, ...cli.longRunning }));
      cli.notify(...report.notices);
      cli.print(report, ({ episodes, kept, retired, added, changes }) => [
        ...(dryRun ? changes : []).map(({ action, claim }) =>
          action === 'add' ? style.green(`+ ${oneLine(claim)}`) : style.yellow(`- ${oneLine(claim)}`),
        ),
        details(
          `${plural(episodes, 'message')} read again`,
          `${kept} kept`,
          `${retired} ${dryRun ? 'to retire' : 'retired'}`,
          `${added} ${dryRun ? 'to add' : 'added'}`,
        ),
      ]);
    });
};
