import { Option } from 'commander';
import { SedimentError } from '../../memory/errors.js';
import type { ReviewDecision } from '../../memory/review.js';
import { type CloseAction, closeActions, type Kind, kinds } from '../../memory/vocabulary.js';
import type { SubjectMemory } from '../../store/subject-memory.js';
import { withPageOptions } from '../arguments.js';
import type { Cli, DefineCommand } from '../cli.js';
import { examples, GROUPS } from '../help.js';
import { renderCandidate, renderReviewOutcome } from '../output/candidates.js';
import { morePages, paragraphs } from '../output/terminal.js';
import { reviewInteractively } from '../review-interactively.js';

interface Flags {
  list?: boolean;
  interactive?: boolean;
  limit?: number;
  cursor?: string;
  apply?: boolean;
  reword?: string;
  kind?: Kind;
  close?: CloseAction;
  memory?: string;
  reread?: boolean;
  reason?: string;
}

const NOTHING = 'Nothing waits for review.';

export const define: DefineCommand = (command, cli) => {
  withPageOptions(command)
    .helpGroup(GROUPS.change)
    .description('apply, reword or close the candidates that wait for a person')
    .argument('[id]', "a candidate's id: show it, or decide it with a flag")
    .option('--list', 'list them, and ask nothing (the default in a pipe)')
    .addOption(
      new Option('-i, --interactive', 'ask about each (the default in a terminal)').conflicts('list'),
    )
    .option('--apply', 'apply it as it stands')
    .option('--reword <text>', 'apply it in these words')
    .addOption(new Option('--kind <kind>', 'apply it as this kind').choices(kinds))
    .addOption(
      new Option('--close <action>', 'close it without a change')
        .choices(closeActions)
        .conflicts(['apply', 'reword', 'kind']),
    )
    .option('--memory <id>', 'with --close duplicate or already_covered: the memory that says it')
    .addOption(
      new Option('--reread', 'stage a stale proposal afresh').conflicts(['apply', 'reword', 'kind', 'close']),
    )
    .option('--reason <text>', 'why (needed with --close)')
    .addHelpText(
      'after',
      examples(
        'sediment review',
        'sediment review c_0my2orddvdye7rby --reword "Deploys happen on Mondays."',
        'sediment review c_0my2orddvdye7rby --close discarded --reason "A joke."',
      ),
    )
    .action(async (id: string | undefined, flags: Flags) => {
      const decision = decisionOf(flags);
      if (decision && id === undefined)
        throw new SedimentError(
          'invalid_input',
          "Give the candidate's id. `sediment review --list` shows them.",
        );
      await cli.withMemory(async (memory) => {
        if (id === undefined) await reviewAll(cli, memory, flags);
        else if (decision) cli.print(await memory.decide(id, decision), renderReviewOutcome);
        else cli.print(await memory.candidate(id), renderCandidate);
      });
    });
};

async function reviewAll(
  cli: Cli,
  memory: SubjectMemory,
  { list, interactive, limit, cursor }: Flags,
): Promise<void> {
  const isTerminal = process.stdin.isTTY && process.stdout.isTTY;
  if (!cli.json && (interactive || (isTerminal && !list))) {
    if ((await reviewInteractively(cli, memory)) === 0) cli.print(NOTHING, String);
    return;
  }
  const page = await memory.candidates({ limit, cursor });
  const disputed = await memory.list({ disputed: true, limit: 1 });
  cli.print(page, ({ items, nextCursor }) =>
    paragraphs([
      ...items.map(renderCandidate),
      morePages(nextCursor),
      disputed.items.length > 0
        ? ['Some memories are in dispute: see `sediment list --disputed` and `sediment settle`.']
        : [],
      items.length + disputed.items.length === 0 ? [NOTHING] : [],
    ]),
  );
}

function decisionOf({
  apply,
  reword,
  kind,
  close,
  memory,
  reread,
  reason,
}: Flags): ReviewDecision | undefined {
  if (memory !== undefined && !close) throw new SedimentError('invalid_input', '--memory goes with --close.');
  if (reread) return { action: 'reread' };
  if (apply || reword !== undefined || kind) return { action: 'apply', claim: reword, kind, reason };
  if (!close) return undefined;
  if (reason === undefined) throw new SedimentError('invalid_input', '--close needs a --reason.');
  return { action: close, reason, memoryId: memory };
}
