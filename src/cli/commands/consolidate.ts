import type { DefineCommand } from '../cli.js';
import { heed } from '../consolidating.js';
import { examples, GROUPS } from '../help.js';
import { renderConsolidation } from '../output/consolidation.js';

export const define: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.write)
    .description('turn waiting messages into memories')
    .option('--retry', 'try failed and parked batches again now')
    .addHelpText(
      'after',
      examples('sediment consolidate', 'sediment --model ollama:qwen3 consolidate --retry'),
    )
    .action(async (options: { retry?: boolean }) => {
      const report = await cli.withMemory((memory) => memory.consolidate({ ...options, ...cli.longRunning }));
      heed(cli, report);
      cli.print(report, renderConsolidation);
    });
};
