import { list, textFrom } from '../arguments.js';
import type { DefineCommand } from '../cli.js';
import { EXIT } from '../exit-codes.js';
import { examples, GROUPS } from '../help.js';
import { renderConsolidation } from '../output/consolidation.js';
import { safe } from '../output/terminal.js';

export const define: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.write)
    .description('extract with a model that you run: print the prompt, then hand in the reply')
    .addHelpText(
      'after',
      examples('sediment extraction prompt > prompt.txt', 'sediment extraction apply < reply.json'),
    );

  command
    .command('prompt')
    .description('print the prompt for the next batch of unread messages')
    .action(async () => {
      const prompt = await cli.withMemory((memory) => memory.extractionPrompt());
      cli.notify(
        prompt
          ? `Pipe the reply into: sediment extraction apply --episodes ${prompt.episodeIds.join(',')}`
          : 'No message is waiting. Add or import with --no-consolidate to leave them unread.',
      );
      cli.print(prompt, (prompt) => (prompt ? safe(`${prompt.system}\n\n${prompt.user}`) : ''));
    });

  command
    .command('apply')
    .description('check and decide the reply on stdin')
    .option(
      '--episodes <ids>',
      'the messages that were read (default: those behind its accepted items)',
      list,
    )
    .action(async ({ episodes }: { episodes?: string[] }) => {
      const reply = await textFrom([]);
      const report = await cli.withMemory((memory) =>
        memory.applyExtraction(reply, { episodeIds: episodes, ...cli.longRunning }),
      );
      cli.notify(...report.notices);
      if (report.paused) cli.exitCode = EXIT.incomplete;
      cli.print(report, (report) => [
        ...renderConsolidation({ ...report, pending: 0 }),
        ...(report.pending > 0
          ? [`Still unread: ${report.pending}. "sediment extraction prompt" gives the next batch.`]
          : []),
      ]);
    });
};
