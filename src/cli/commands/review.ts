import type { DefineCommand } from '../cli.js';
import { examples, GROUPS } from '../help.js';
import { renderCandidates } from '../output/candidates.js';
import { reviewInteractively } from '../review-interactively.js';

export const define: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.review)
    .description('go through the waiting candidates and the disputes, one question at a time')
    .option('-i, --interactive', 'ask outside a terminal too, where it would only list the candidates')
    .addHelpText('after', examples('sediment review'))
    .action(({ interactive }: { interactive?: boolean }) =>
      cli.withMemory(async (memory) => {
        if (!cli.json && (interactive || (process.stdin.isTTY && process.stdout.isTTY))) {
          if ((await reviewInteractively(cli, memory)) === 0) cli.print('Nothing waits for review.', String);
          return;
        }
        cli.print(await memory.candidates(), renderCandidates);
        if ((await memory.list({ disputed: true, limit: 1 })).items.length > 0)
          cli.notify('Some memories are in dispute: see "sediment list --disputed" and "sediment settle".');
      }),
    );
};
