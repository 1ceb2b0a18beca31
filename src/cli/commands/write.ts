import { existsSync } from 'node:fs';
import { Option } from 'commander';
import { dateOrders, formatNames, type ImportOptions } from '../../formats/schemas.js';
import type { ImportInput } from '../../formats/sources/inputs.js';
import { SedimentError } from '../../memory/errors.js';
import type { Metadata } from '../../memory/records/episode.js';
import { permanences, type Role, roles } from '../../memory/vocabulary.js';
import { type RememberOptions, rememberOptionsSchema } from '../../store/methods/writing.js';
import { type DefineCommand, EXIT, textFrom } from '../cli.js';
import { GROUPS, keyValue, list, time } from '../command.js';
import { consolidateAfterWrite, reportProblems } from '../consolidating.js';
import { renderOutcome } from '../output/memories.js';
import { importNotices, renderConsolidation, renderImport } from '../output/reports.js';

interface AddFlags {
  role: Role;
  id?: string;
  at?: string;
  conversation?: string;
  metadata?: Metadata;
  consolidate: boolean;
}

const add: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.write)
    .description('add one message, and keep what lasts in it')
    .argument('[text...]', 'the message (default: stdin)')
    .addOption(new Option('--role <role>', 'who wrote it').choices(roles).default('user'))
    .option('--conversation <name>', 'the conversation that it belongs to')
    .option('--id <id>', 'its id there; new text under a known id is an edit')
    .option('--at <time>', 'when it was said (default: now)', time)
    .option('--metadata <key=value>', 'a label to filter by (repeatable)', keyValue)
    .option('--no-consolidate', 'only store it')
    .examples(
      'sediment add "I moved to Austin last week."',
      'sediment add --conversation chat-1 --at 2026-10-29T09:00-05:00 < message.txt',
    )
    .action(async (words: string[], { role, id, at, conversation, metadata, consolidate }: AddFlags) => {
      if (words.length === 1 && /\.\w+$/.test(words[0] ?? '') && existsSync(words[0] ?? '')) {
        throw new SedimentError(
          'invalid_input',
          `${words[0]} is a file. Use "sediment import" for a conversation, or pipe one message in.`,
        );
      }
      const content = await textFrom(words);
      await cli.withMemory(
        async (memory) => {
          const result = await memory.add([{ role, id, at, content }], { conversation, metadata });
          cli.print(result, ({ episodeIds }) =>
            episodeIds.length > 0
              ? `Added ${episodeIds.join(' and ')}.`
              : 'Nothing added: the message is known already, was erased before, or is empty.',
          );
          cli.notify(...(result.notices ?? []));
          if (consolidate) await consolidateAfterWrite(cli, memory);
        },
        { create: true },
      );
    });
};

const importFiles: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.write)
    .description('bring in chats, transcripts, notes, documents or an export')
    .argument('[path...]', 'files, folders or ZIPs (default, or "-": stdin)')
    .option(
      '--document <name>',
      'keep one PDF, web page, note or text under this name, in place of its earlier version',
    )
    .option('--dry-run', 'count what would be added, and write nothing')
    .option('--me <name>', "which of a chat's participants, or of a dump's users, is you")
    .option('--time-zone <zone>', 'where it was said, such as Europe/Lisbon (default: UTC)')
    .choice('--date-order <order>', 'how to read 03/04/2026', dateOrders)
    .choice('--format <name>', 'by default told from the content', formatNames)
    .option('--encoding <name>', 'such as windows-1250; by default told from the bytes')
    .option('--headless', 'learn from headless runs too, such as `claude -p`')
    .option('--conversation <name>', 'for messages whose file names none')
    .option('--metadata <key=value>', 'a label to filter or erase by (repeatable)', keyValue)
    .option('--no-consolidate', 'only store it')
    .examples(
      'sediment import ~/Downloads/chatgpt-export.zip',
      'sediment import travel-policy.pdf --document travel',
      'sediment import ~/.claude/projects ~/.codex/sessions --dry-run',
      'sediment import "WhatsApp Chat - Ana.zip" --me Maya --time-zone America/Chicago',
    )
    .action(
      async (paths: string[], { consolidate, ...options }: ImportOptions & { consolidate: boolean }) => {
        const inputs = (paths.length > 0 ? paths : ['-']).map(toInput);
        await cli.withMemory(
          async (memory) => {
            const report = await memory.import(inputs, { ...options, ...cli.longRunning });
            cli.print(report, renderImport);
            cli.notify(...importNotices(report));
            if (report.failed.length > 0) cli.exitCode = EXIT.incomplete;
            if (consolidate && !report.dryRun) await consolidateAfterWrite(cli, memory);
          },
          { create: true },
        );
      },
    );
};

function toInput(path: string): ImportInput {
  if (path !== '-') return path;
  if (process.stdin.isTTY)
    throw new SedimentError('invalid_input', 'Name a file, a folder or a ZIP, or pipe one in.');
  return { name: 'stdin', data: process.stdin };
}

const remember: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.write)
    .description('keep a statement, always')
    .argument('[text...]', 'what to remember (default: stdin)')
    .choice('--kind <kind>', 'what sort of memory it is', rememberOptionsSchema.shape.kind.unwrap().options)
    .choice('--permanence <class>', 'how slowly it fades', permanences)
    .option('--tags <tags>', 'labels for the memory, such as travel,urgent', list)
    .option('--at <time>', 'when it was said (default: now)', time)
    .option('--metadata <key=value>', 'a label to filter by (repeatable)', keyValue)
    .option('--no-consolidate', 'leave other pending work for later')
    .examples(
      'sediment remember "Deploys happen on Tuesdays."',
      'sediment --scope billing remember --kind rule "Run the migrations before the tests."',
    )
    .action(
      async (words: string[], { consolidate, ...options }: RememberOptions & { consolidate: boolean }) => {
        const text = await textFrom(words);
        await cli.withMemory(
          async (memory) => {
            cli.print(await memory.remember(text, options), ({ results }) => results.map(renderOutcome));
            if (consolidate) await consolidateAfterWrite(cli, memory);
          },
          { create: true },
        );
      },
    );
};

const consolidate: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.write)
    .description('turn waiting messages into memories')
    .option('--retry', 'try failed and parked batches again now')
    .option('--batched', 'leave new messages unread until there are enough, or a quiet spell has passed')
    .examples('sediment consolidate', 'sediment --model ollama:qwen3 consolidate --retry')
    .action(async (options: { retry?: boolean; batched?: boolean }) => {
      const report = await cli.withMemory((memory) => memory.consolidate({ ...options, ...cli.longRunning }));
      reportProblems(cli, report);
      cli.print(report, renderConsolidation);
    });
};

export const commands = { add, import: importFiles, remember, consolidate };
