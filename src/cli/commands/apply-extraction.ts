import type { ApplyExtractionOptions } from '../../store/methods/transfer.js';
import { list } from '../arguments.js';
import type { DefineCommand } from '../cli.js';
import { heed } from '../consolidating.js';
import { examples, GROUPS } from '../help.js';
import { renderConsolidation } from '../output/consolidation.js';
import { textFrom } from '../read-input.js';

export const define: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.models)
    .description('check and decide a reply to extraction-prompt, from stdin')
    .option(
      '--episode-ids <ids>',
      'the messages that were read (default: those behind its accepted items)',
      list,
    )
    .addHelpText(
      'after',
      examples('sediment extraction-prompt > prompt.txt', 'sediment apply-extraction < reply.json'),
    )
    .action(async (options: ApplyExtractionOptions) => {
      const reply = await textFrom([]);
      const report = await cli.withMemory((memory) =>
        memory.applyExtraction(reply, { ...options, ...cli.longRunning }),
      );
      heed(cli, report);
      cli.print(report, renderConsolidation);
      if (report.pending > 0) cli.notify('"sediment extraction-prompt" gives the next batch.');
    });
};
