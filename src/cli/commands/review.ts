import { Argument } from 'commander';
import type { ReviewDecision } from '../../memory/records/review.js';
import { closeActions, type Intent, intents, kinds } from '../../memory/vocabulary.js';
import type { CandidatesOptions, SettleOptions } from '../../store/methods/staging.js';
import type { ChangeOptions, SeparateOptions } from '../../store/methods/writing.js';
import { type DefineCommand, textFrom } from '../cli.js';
import { GROUPS, list, withChangeOptions, withPageOptions } from '../command.js';
import {
  renderCandidate,
  renderCandidates,
  renderMemory,
  renderOutcome,
  renderReviewOutcome,
} from '../output/memories.js';
import { oneLine, style } from '../output/terminal.js';
import { reviewInteractively } from '../review-interactively.js';

const candidates: DefineCommand = (command, cli) => {
  withPageOptions(command)
    .helpGroup(GROUPS.review)
    .description('list the candidates that wait for a decision')
    .option('--statuses <statuses>', 'any of pending,held,stale', list)
    .examples('sediment candidates --statuses held')
    .action((options: CandidatesOptions) =>
      cli.printResult((memory) => memory.candidates(options), renderCandidates),
    );
};

const candidate: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.review)
    .description('show one candidate, waiting or decided')
    .argument('<id>', "the candidate's id")
    .examples('sediment candidate c_0my2orddvdye7rby')
    .action((id: string) => cli.printResult((memory) => memory.candidate(id), renderCandidate));
};

const decide: DefineCommand = (command, cli) => {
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
    .choice('--kind <kind>', 'apply it as this kind', kinds)
    .option('--reason <text>', 'why (needed to close it)')
    .option('--memory-id <id>', 'for duplicate and already_covered: the memory that says it')
    .examples(
      'sediment decide c_0my2orddvdye7rby apply --claim "Deploys happen on Mondays."',
      'sediment decide c_0my2orddvdye7rby discarded --reason "A joke."',
    )
    .action(async (id: string, action: ReviewDecision['action'], options: object) => {
      const decision = { action, ...options } as ReviewDecision;
      await cli.printResult((memory) => memory.decide(id, decision), renderReviewOutcome);
    });
};

const propose: DefineCommand = (command, cli) => {
  withChangeOptions(command)
    .helpGroup(GROUPS.review)
    .description('stage a change to a memory, and leave it to the decider')
    .addArgument(new Argument('<intent>', 'what should happen to it').choices(intents))
    .argument('[text...]', 'for revise: what it should say (default: stdin)')
    .examples(
      'sediment propose m_0my2orddvdye7rby revise "Deploys happen on Mondays."',
      'sediment propose m_0my2orddvdye7rby resolve --reason "We chose PostgreSQL."',
    )
    .action(async (id: string, intent: Intent, words: string[], options: ChangeOptions) => {
      const text = intent === 'revise' || words.length > 0 ? await textFrom(words) : undefined;
      await cli.printResult(
        (memory) => memory.propose(id, { ...options, intent, text }),
        ({ draft, id }) =>
          `${style.green(`Proposed to ${intent}:`)} ${oneLine(draft.claim)} ${style.dim(id)}`,
      );
    });
};

const settle: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.review)
    .description("end a dispute in one memory's favour, by retracting the others")
    .argument('<id>', 'the memory that holds')
    .option('--reason <text>', 'why, for their history')
    .examples('sediment settle m_0my2orddvdye7rby --reason "Checked the invitation."')
    .action((id: string, options: SettleOptions) =>
      cli.printResult(
        (memory) => memory.settle(id, options),
        ({ results }) => results.map(renderOutcome),
      ),
    );
};

const separate: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.review)
    .description('undo a wrong replacement or dispute, so that both memories stand')
    .argument('<id>', "the memory's id")
    .option('--from <id>', 'part it from this memory only')
    .examples('sediment separate m_0my2orddvdye7rby')
    .action((id: string, options: SeparateOptions) =>
      cli.printResult((memory) => memory.separate(id, options), renderMemory),
    );
};

const review: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.review)
    .description('go through the waiting candidates and the disputes, one question at a time')
    .option('-i, --interactive', 'ask outside a terminal too, where it would only list the candidates')
    .examples('sediment review')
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

export const commands = { candidates, candidate, decide, propose, settle, separate, review };
