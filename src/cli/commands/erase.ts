import { Option } from 'commander';
import { SedimentError } from '../../memory/errors.js';
import type { EraseReport, EraseSelector } from '../../memory/reports/erasure.js';
import { keyValue, time } from '../arguments.js';
import type { DefineCommand } from '../cli.js';
import { EXIT } from '../exit-codes.js';
import { examples, GROUPS } from '../help.js';
import { indent, oneLine, plural, style } from '../output/terminal.js';
import { confirmed } from '../read-input.js';

type Flags = Omit<EraseSelector, 'memoryId' | 'episodeId'> & { yes?: boolean };

export const define: DefineCommand = (command, cli) => {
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
    .addOption(
      new Option('--keep <what>', 'with --before: keep the memories and their quotes').choices(['memories']),
    )
    .option('--everything', 'all that the subject holds, or with --scope all of that scope')
    .option('--echoes', "also assistants' retellings of what goes; --dry-run lists them")
    .option('--dry-run', 'say what would go, and erase nothing')
    .option('-y, --yes', "don't ask first (a terminal is asked; a script is not)")
    .addHelpText(
      'after',
      examples(
        'sediment erase m_0my2orddvdye7rby',
        'sediment erase --conversation chat-1 --dry-run',
        'sediment erase --before 2025-01-01 --keep memories',
      ),
    )
    .action(async (id: string | undefined, { yes, ...flags }: Flags) => {
      const selector: EraseSelector = {
        ...flags,
        [id?.startsWith('e_') ? 'episodeId' : 'memoryId']: id,
      };
      if (
        Object.entries(selector).every(
          ([key, value]) => ['dryRun', 'echoes'].includes(key) || value === undefined,
        )
      ) {
        throw new SedimentError(
          'invalid_input',
          'Say what to erase: an id, --conversation, --document, --speaker, --where, --before or --everything.',
        );
      }
      await cli.withMemory(async (memory) => {
        if (process.stdin.isTTY && !yes && !selector.dryRun) {
          const preview = await memory.erase({ ...selector, dryRun: true });
          cli.notify(...echoLines(preview, selector));
          if (!(await confirmed(`Erase ${summary(preview)} for good?`))) {
            cli.exitCode = EXIT.failure;
            return;
          }
        }
        const report = await memory.erase(selector);
        cli.print(report, ({ restored }) => [
          `${selector.dryRun ? 'Would erase' : 'Erased'} ${summary(report)}.`,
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

function summary({ memories, episodes, trimmedEpisodes }: EraseReport): string {
  const parts = [plural(memories, 'memory', 'memories'), plural(episodes, 'message')];
  if (trimmedEpisodes > 0) parts.push(`words from ${plural(trimmedEpisodes, 'other message')}`);
  return new Intl.ListFormat('en-GB').format(parts);
}
