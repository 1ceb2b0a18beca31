import { Argument, Option } from 'commander';
import type { ReviewDecision } from '../../memory/records/review.js';
import { closeActions, kinds } from '../../memory/vocabulary.js';
import type { DefineCommand } from '../cli.js';
import { examples, GROUPS } from '../help.js';
import { renderReviewOutcome } from '../output/candidates.js';

export const define: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.review)
    .description('apply or close one candidate')
    .argument('<id>', "the candidate's id")
    .addArgument(
      new Argument(
        '<action>',
        'apply it, close it as one of the next four, or stage a stale one afresh',
      ).choices(['apply', ...closeActions, 'reread']),
    )
    .option('--claim <text>', 'apply it in these words')
    .addOption(new Option('--kind <kind>', 'apply it as this kind').choices(kinds))
    .option('--reason <text>', 'why (needed to close it)')
    .option('--memory-id <id>', 'for duplicate and already_covered: the memory that says it')
    .addHelpText(
      'after',
      examples(
        'sediment decide c_0my2orddvdye7rby apply --claim "Deploys happen on Mondays."',
        'sediment decide c_0my2orddvdye7rby discarded --reason "A joke."',
      ),
    )
    .action(async (id: string, action: ReviewDecision['action'], options: object) => {
      const decision = { action, ...options } as ReviewDecision;
      cli.print(await cli.withMemory((memory) => memory.decide(id, decision)), renderReviewOutcome);
    });
};
