import { createInterface } from 'node:readline';
import { Argument } from 'commander';
import { everyItem } from '../../memory/collections.js';
import { SedimentError } from '../../memory/errors.js';
import type { Memory } from '../../memory/records/memory.js';
import type { ReviewDecision, ReviewItem } from '../../memory/records/review.js';
import { closeActions, type Intent, intents, kinds } from '../../memory/vocabulary.js';
import type { CandidatesOptions, SettleOptions } from '../../store/methods/staging.js';
import type { ChangeOptions, SeparateOptions } from '../../store/methods/writing.js';
import type { SubjectMemory } from '../../store/subject-memory.js';
import { type Cli, type DefineCommand, textFrom } from '../cli.js';
import { GROUPS, list, withChangeOptions, withPageOptions } from '../command.js';
import {
  renderCandidate,
  renderCandidates,
  renderMemory,
  renderOutcome,
  renderReviewOutcome,
} from '../output/memories.js';
import { indent, oneLine, style } from '../output/terminal.js';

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

/** Ends the review: the person chose to, or their input has ended. */
class Quit extends Error {}

interface Dialogue {
  show(...lines: string[]): void;
  ask(question: string): Promise<string>;
  /** Asks until the answer is one of the choices, or the start of one. */
  choose<Choice extends string>(choices: Choice[]): Promise<Choice | 'skip'>;
}

/**
 * Asks about each waiting candidate, then each dispute. Answers take effect at once. Returns how many items it showed.
 */
async function reviewInteractively(cli: Cli, memory: SubjectMemory): Promise<number> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const dialogue = dialogueOn(cli, terminal);
  let shown = 0;
  const attempt = async (review: () => Promise<void>): Promise<void> => {
    shown += 1;
    try {
      await review();
    } catch (error) {
      if (!(error instanceof SedimentError)) throw error;
      cli.notify(error.message);
    }
  };
  try {
    for await (const { id } of everyItem((cursor) => memory.candidates({ cursor, limit: 20 })))
      await attempt(() => reviewCandidate(dialogue, memory, id));
    const seen = new Set<string>();
    for await (const disputed of everyItem((cursor) => memory.list({ cursor, disputed: true }))) {
      if (seen.has(disputed.id)) continue;
      for (const id of disputed.disputedWith) seen.add(id);
      await attempt(() => reviewDispute(dialogue, memory, disputed));
    }
  } catch (error) {
    if (!(error instanceof Quit)) throw error;
  } finally {
    terminal.close();
  }
  return shown;
}

/** The candidate is read anew, since the last decision may have changed what it would replace. */
async function reviewCandidate(dialogue: Dialogue, memory: SubjectMemory, id: string): Promise<void> {
  const item = await memory.candidate(id);
  if (item.status === 'resolved') return;
  dialogue.show('', ...renderCandidate(item));
  const decision = await askDecision(dialogue, item);
  if (!decision) return;
  const outcome = await memory.decide(id, decision);
  dialogue.show(renderReviewOutcome(outcome));
  if (outcome.freshCandidateId) await reviewCandidate(dialogue, memory, outcome.freshCandidateId);
}

async function askDecision(
  { ask, choose }: Dialogue,
  { proposal, target }: ReviewItem,
): Promise<ReviewDecision | undefined> {
  const isStale = proposal && proposal.expectedChangeId !== target?.changeId;
  const hasWords = (proposal?.intent ?? 'revise') === 'revise';
  const choice = await choose(
    isStale ? ['reread', 'discard'] : hasWords ? ['apply', 'edit', 'discard'] : ['apply', 'discard'],
  );
  if (choice === 'skip') return undefined;
  if (choice === 'discard')
    return { action: 'discarded', reason: (await ask('Why? ')) || 'Discarded in review.' };
  if (choice !== 'edit') return { action: choice };
  const claim = await ask('It should say: ');
  return claim === '' ? undefined : { action: 'apply', claim };
}

async function reviewDispute(
  { show, choose }: Dialogue,
  memory: SubjectMemory,
  first: Memory,
): Promise<void> {
  const sides = await Promise.all([first.id, ...first.disputedWith].map((id) => memory.show(id)));
  if (!sides[0]?.disputed) return;
  const numbers = sides.map((_, index) => String(index + 1));
  show(
    '',
    style.yellow('Which of these holds?'),
    ...sides.flatMap((side, index) => [`${index + 1}.`, ...indent(renderMemory(side))]),
  );
  const choice = await choose([...numbers, 'both']);
  const kept = sides[numbers.indexOf(choice)];
  if (kept) show(...(await memory.settle(kept.id)).results.map(renderOutcome));
  if (choice !== 'both') return;
  for (const from of first.disputedWith) await memory.separate(first.id, { from });
  show(style.green('They stand side by side.'));
}

function dialogueOn(cli: Cli, terminal: ReturnType<typeof createInterface>): Dialogue {
  // An iterator keeps lines that are typed ahead, which `question` would drop.
  const lines = terminal[Symbol.asyncIterator]();
  async function ask(question: string): Promise<string> {
    if (process.stdin.readableEnded) process.stderr.write(question);
    else {
      terminal.setPrompt(question);
      terminal.prompt();
    }
    const { done, value } = await lines.next();
    if (done) throw new Quit();
    return value.trim();
  }
  return {
    ask,
    show: (...text) => cli.print(text, () => text),
    async choose(choices) {
      const all = [...choices, 'skip' as const, 'quit' as const];
      for (;;) {
        const answer = (
          await ask(`${all.map((choice) => `[${choice[0]}]${choice.slice(1)}`).join('  ')} > `)
        ).toLowerCase();
        const choice = all.find((name) => answer !== '' && name.startsWith(answer));
        if (choice === 'quit') throw new Quit();
        if (choice) return choice;
      }
    },
  };
}

export const commands = { candidates, candidate, decide, propose, settle, separate, review };
