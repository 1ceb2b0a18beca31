import type { DefineCommand } from '../cli.js';
import { heed } from '../consolidating.js';
import { examples, GROUPS } from '../help.js';
import { renderConsolidation } from '../output/consolidation.js';

export const define: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.write)
    .description('turn waiting messages into memories')
    .option('--retry', 'try failed and parked batches again now')
    .option('--batched', 'leave new messages unread until there are enough, or a quiet spell has passed')
    .addHelpText(
      'after',
      examples('sediment consolidate', 'sediment --model ollama:qwen3 consolidate --retry'),
    )
    .action(async (options: { retry?: boolean; batched?: boolean }) => {
      const report = await cli.withMemory((memory) => memory.consolidate({ ...options, ...cli.longRunning }));
      heed(cli, report);
      cli.print(report, renderConsolidation);
    });
};
