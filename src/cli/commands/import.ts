import { Option } from 'commander';
import { dateOrders, formatNames, type ImportOptions } from '../../formats/schemas.js';
import type { ImportInput } from '../../formats/sources/inputs.js';
import { SedimentError } from '../../memory/errors.js';
import { keyValue } from '../arguments.js';
import type { DefineCommand } from '../cli.js';
import { consolidateAfterWrite } from '../consolidating.js';
import { EXIT } from '../exit-codes.js';
import { examples, GROUPS } from '../help.js';
import { importNotices, renderImport } from '../output/import-report.js';

export const define: DefineCommand = (command, cli) => {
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
    .addOption(new Option('--date-order <order>', 'how to read 03/04/2026').choices(dateOrders))
    .addOption(new Option('--format <name>', 'by default told from the content').choices(formatNames))
    .option('--encoding <name>', 'such as windows-1250; by default told from the bytes')
    .option('--headless', 'learn from headless runs too, such as `claude -p`')
    .option('--conversation <name>', 'for messages whose file names none')
    .option('--metadata <key=value>', 'a label to filter or erase by (repeatable)', keyValue)
    .option('--no-consolidate', 'only store it')
    .addHelpText(
      'after',
      examples(
        'sediment import ~/Downloads/chatgpt-export.zip',
        'sediment import travel-policy.pdf --document travel',
        'sediment import ~/.claude/projects ~/.codex/sessions --dry-run',
        'sediment import "WhatsApp Chat - Ana.zip" --me Maya --time-zone America/Chicago',
      ),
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
