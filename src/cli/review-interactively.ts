import { createInterface } from 'node:readline';
import { everyItem } from '../memory/collections.js';
import { SedimentError } from '../memory/errors.js';
import type { Memory } from '../memory/records/memory.js';
import type { ReviewDecision, ReviewItem } from '../memory/records/review.js';
import type { SubjectMemory } from '../store/subject-memory.js';
import type { Cli } from './cli.js';
import { renderCandidate, renderMemory, renderOutcome, renderReviewOutcome } from './output/memories.js';
import { indent, style } from './output/terminal.js';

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
export async function reviewInteractively(cli: Cli, memory: SubjectMemory): Promise<number> {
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
