import type { DefineCommand } from '../cli.js';
import { examples, GROUPS } from '../help.js';
import { details, indent, oneLine, plural } from '../output/terminal.js';

export const define: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.maintain)
    .description('order events, draw insights and summarise old events')
    .addHelpText('after', examples('sediment upkeep', 'sediment list --kinds insight,summary'))
    .action(async () => {
      const report = await cli.withMemory((memory) => memory.upkeep(cli.longRunning));
      cli.notify(...report.notices);
      cli.print(report, ({ insights, summaries, ordered, stale, held, rejected, reasons }) => [
        details(
          insights > 0 && plural(insights, 'insight'),
          summaries > 0 && plural(summaries, 'summary', 'summaries'),
          ordered > 0 && `${plural(ordered, 'event')} ordered`,
          stale > 0 && `${stale} gone stale`,
          held > 0 && `${held} held for review`,
          rejected > 0 && `${rejected} rejected`,
        ) || 'Nothing new.',
        ...indent(reasons.map(({ reason, count }) => `${count} × ${oneLine(reason)}`)),
      ]);
    });
};
