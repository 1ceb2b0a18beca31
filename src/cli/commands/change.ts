import { Argument } from 'commander';
import { SedimentError } from '../../memory/errors.js';
import type { Memory } from '../../memory/records/memory.js';
import type {
  DeleteSubjectOptions,
  DeletionReport,
  EraseReport,
  EraseSelector,
} from '../../memory/reports/erasure.js';
import { type ChangeOptions, feedbackSchema } from '../../store/methods/writing.js';
import { type DefineCommand, EXIT, textFrom } from '../cli.js';
import { GROUPS, keyValue, list, time, withChangeOptions } from '../command.js';
import { renderMemory, renderOutcome } from '../output/memories.js';
import { details, indent, oneLine, plural, style } from '../output/terminal.js';

/** `retract`, `resolve` and `reopen` differ only in their names. */
function changeState(
  method: 'retract' | 'resolve' | 'reopen',
  description: string,
  reason: string,
): DefineCommand {
  return (command, cli) => {
    withChangeOptions(command)
      .description(description)
      .examples(`sediment ${method} m_0my2orddvdye7rby --reason "${reason}"`)
      .action((id: string, options: ChangeOptions) =>
        cli.printResult((memory) => memory[method](id, options), renderOutcome),
      );
  };
}

const correct: DefineCommand = (command, cli) => {
  withChangeOptions(command)
    .description('give a memory new words')
    .argument('[text...]', 'what it should say (default: stdin)')
    .examples('sediment correct m_0my2orddvdye7rby "Deploys happen on Mondays."')
    .action(async (id: string, words: string[], options: ChangeOptions) => {
      const text = await textFrom(words);
      await cli.printResult((memory) => memory.correct(id, text, options), renderOutcome);
    });
};

const confirm: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.change)
    .description('say that a memory still holds, which restarts its decay')
    .argument('<id>', "the memory's id")
    .examples('sediment list --vitality fading', 'sediment confirm m_0my2orddvdye7rby')
    .action((id: string) => cli.printResult((memory) => memory.confirm(id), renderMemory));
};

const feedback: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.change)
    .description('say how following a memory turned out; rules mature on this')
    .argument('<id>', "the memory's id")
    .addArgument(new Argument('<verdict>', 'how it turned out').choices(feedbackSchema.options))
    .examples('sediment feedback m_0my2orddvdye7rby helpful')
    .action((id: string, verdict: 'helpful' | 'harmful') =>
      cli.printResult((memory) => memory.feedback(id, verdict), renderFeedback),
    );
};

function renderFeedback(memory: Memory): string[] {
  const { helpful, harmful, maturity } = memory;
  const counts = details(`${helpful} helpful`, `${harmful} harmful`, maturity?.replace('_', '-'));
  return [...renderMemory(memory), ...indent([counts])];
}

const move: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.change)
    .description('move a memory, with its history, to another scope')
    .argument('<id>', "the memory's id")
    .argument('<to>', 'the scope: "global", a project or an agent')
    .examples('sediment move m_0my2orddvdye7rby global')
    .action((id: string, to: string) => cli.printResult((memory) => memory.move(id, to), renderMemory));
};

type EraseFlags = Omit<EraseSelector, 'memoryId' | 'episodeId'> & { yes?: boolean };

const erase: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.change)
    .description('remove text everywhere, beyond recovery')
    .argument('[id]', "a memory's or a message's id, as recall gives it")
    .option('--conversation <name>', 'a whole conversation')
    .option('--external-id <id>', 'with --conversation: one message of it')
    .option('--document <name>', 'a document, with its earlier versions')
    .option('--speaker <name>', 'all that one speaker said')
    .option('--where <key=value>', 'messages with this metadata (repeatable)', keyValue)
    .option('--before <time>', 'messages said before this time', time)
    .choice('--keep <what>', 'with --before: keep the memories and their quotes', ['memories'])
    .option('--everything', 'all that the subject holds, or with --scope all of that scope')
    .option('--echoes', "also assistants' retellings of what goes; --dry-run lists them")
    .option('--dry-run', 'say what would go, and erase nothing')
    .option('-y, --yes', "don't ask first (a terminal is asked; a script is not)")
    .examples(
      'sediment erase m_0my2orddvdye7rby',
      'sediment erase --conversation chat-1 --dry-run',
      'sediment erase --before 2025-01-01 --keep memories',
    )
    .action(async (id: string | undefined, { yes, ...flags }: EraseFlags) => {
      const selector: EraseSelector = { ...flags, [id?.startsWith('e_') ? 'episodeId' : 'memoryId']: id };
      if (id === undefined && Object.keys(flags).every((flag) => flag === 'dryRun' || flag === 'echoes')) {
        throw new SedimentError(
          'invalid_input',
          'Say what to erase: an id, --conversation, --document, --speaker, --where, --before or --everything.',
        );
      }
      await cli.withMemory(async (memory) => {
        if (process.stdin.isTTY && !yes && !selector.dryRun) {
          const preview = await memory.erase({ ...selector, dryRun: true });
          cli.notify(...echoLines(preview, selector));
          if (!(await cli.confirm(`Erase ${summarizeErasure(preview)} for good?`))) return;
        }
        const report = await memory.erase(selector);
        cli.print(report, ({ restored }) => [
          `${selector.dryRun ? 'Would erase' : 'Erased'} ${summarizeErasure(report)}.`,
          ...indent(restored.map(({ id, claim }) => `Current again: ${oneLine(claim)} ${style.dim(id)}`)),
          ...echoLines(report, selector),
        ]);
        if (report.scrubPending) cli.exitCode = EXIT.incomplete;
        cli.notify(...report.notices);
      });
    });
};

function echoLines({ echoes }: EraseReport, selector: EraseSelector): string[] {
  if (echoes.length === 0) return [];
  return [
    selector.echoes
      ? 'That includes these echoes:'
      : 'These messages echo it, and stay unless you add --echoes:',
    ...indent(echoes.map(({ id, text }) => `${oneLine(text)} ${style.dim(id)}`)),
  ];
}

function summarizeErasure({ memories, episodes, trimmedEpisodes }: EraseReport): string {
  const parts = [plural(memories, 'memory', 'memories'), plural(episodes, 'message')];
  if (trimmedEpisodes > 0) parts.push(`words from ${plural(trimmedEpisodes, 'other message')}`);
  return new Intl.ListFormat('en-GB').format(parts);
}

type DeleteFlags = DeleteSubjectOptions['alsoErase'] & { dryRun?: boolean; yes?: boolean };

const deleteSubject: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.change)
    .description('remove a subject, all that it holds and its keys, beyond recovery')
    .argument('<id>', 'the subject')
    .option('--speaker <name>', 'also erase what they said in other subjects under this name')
    .option('--where <key=value>', 'or their messages there by metadata (repeatable)', keyValue)
    .option('--subjects <ids>', 'the other subjects to look in, such as team,company', list)
    .option('--prefix <text>', 'or those whose id begins so; "" for all')
    .option('--dry-run', 'say what would go, and delete nothing')
    .option('-y, --yes', "don't ask first (a terminal is asked; a script is not)")
    .examples(
      'sediment delete-subject ada --dry-run',
      'sediment delete-subject ada --speaker Ada --prefix acme:',
    )
    .action((id: string, { dryRun, yes, ...elsewhere }: DeleteFlags) =>
      cli.withStore(async (store) => {
        const alsoErase = Object.keys(elsewhere).length > 0 ? elsewhere : undefined;
        if (process.stdin.isTTY && !yes && !dryRun) {
          const preview = await store.deleteSubject(id, { alsoErase, dryRun: true });
          cli.notify(...describeDeletion(id, 'Would delete', preview));
          if (!(await cli.confirm('Delete for good?'))) return;
        }
        const report = await store.deleteSubject(id, { alsoErase, dryRun, ...cli.longRunning });
        cli.print(report, () => describeDeletion(id, dryRun ? 'Would delete' : 'Deleted', report));
        if (report.scrubPending) cli.exitCode = EXIT.incomplete;
        cli.notify(...report.notices);
      }),
    );
};

function describeDeletion(
  id: string,
  verb: string,
  { existed, keyIds, elsewhere, ...own }: DeletionReport,
): string[] {
  const held = ({ memories, episodes }: Pick<DeletionReport, 'memories' | 'episodes'>): string =>
    `${plural(memories, 'memory', 'memories')} and ${plural(episodes, 'message')}`;
  return [
    existed ? `${verb} "${oneLine(id)}", with ${held(own)}.` : `Nothing is stored for "${oneLine(id)}".`,
    ...indent([
      ...keyIds.map((keyId) => `${verb} the key ${keyId}.`),
      ...elsewhere.map((other) => `${verb} ${held(other)} in "${oneLine(other.subject)}".`),
    ]),
  ];
}

export const commands = {
  correct,
  retract: changeState('retract', 'mark a memory as no longer true, keeping its history', 'Sold the car'),
  resolve: changeState('resolve', 'mark a question or an assumption as settled', 'We chose Postgres'),
  reopen: changeState('reopen', 'make a resolved memory active again', 'The vendor withdrew'),
  confirm,
  feedback,
  move,
  erase,
  'delete-subject': deleteSubject,
};
