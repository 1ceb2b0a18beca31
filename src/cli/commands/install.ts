import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { CLIENTS, type Launch, snippetFor } from '../../integrations/install/clients.js';
import { type FileEdit, planEdit, writeEdit } from '../../integrations/install/edit-settings.js';
import { SedimentError } from '../../memory/errors.js';
import { isFile } from '../../storage/is-file.js';
import type { Cli, DefineCommand } from '../cli.js';
import { EXIT } from '../exit-codes.js';
import { examples, GROUPS } from '../help.js';
import { indent, safe, style } from '../output/terminal.js';
import { confirmed } from '../read-input.js';
import { variableOf } from '../settings.js';

interface Flags {
  undo?: boolean;
  dryRun?: boolean;
  yes?: boolean;
}

const MAIN = fileURLToPath(new URL('../main.js', import.meta.url));

/** The settings that have flags. A client doesn't inherit this shell's variables, so they are written out. */
const CARRIED = ['config', 'db', 'subject', 'scope', 'speaker', 'model'];

const SIGNS = { add: style.green('+'), update: style.yellow('~'), remove: style.red('-') };

export const define: DefineCommand = (command, cli) => {
  const editable = Object.keys(CLIENTS).join(', ');
  command
    .helpGroup(GROUPS.connect)
    .description('give Claude Code, Claude Desktop or Cursor this memory')
    .argument('<client>', `${editable}; for any other, such as codex or vscode, a snippet is printed`)
    .option('--undo', 'take Sediment out of its settings again; memories stay')
    .option('--dry-run', 'show the change, and make none')
    .option('-y, --yes', "don't ask first (a terminal is asked; a script is not)")
    .addHelpText(
      'after',
      examples(
        'sediment install claude-code',
        'sediment --subject maya install cursor --dry-run',
        'sediment install cursor --undo',
      ),
    )
    .action(async (client: string, flags: Flags) => {
      const launch = launchWith(command.optsWithGlobals());
      if (!flags.undo) cli.notify(...warningsOn(cli, launch));
      if (Object.hasOwn(CLIENTS, client)) return install(cli, client, launch, flags);
      if (flags.undo)
        throw new SedimentError('invalid_input', `Sediment edits the settings of ${editable} only.`);
      cli.notify(`Add this to the MCP settings of ${client}. Sediment edits those of ${editable} itself.`);
      cli.print({ client, snippet: snippetFor(client, launch) }, ({ snippet }) => safe(snippet));
    });
};

async function install(
  cli: Cli,
  client: string,
  launch: Launch,
  { undo = false, dryRun, yes }: Flags,
): Promise<void> {
  const { title, files } = CLIENTS[client] as (typeof CLIENTS)[string];
  const plan = (): FileEdit[] =>
    files(launch)
      .map((file) => planEdit(file, undo))
      .filter(({ changes }) => changes.length > 0);
  let edits = plan();
  const asks = process.stdin.isTTY && !yes && !dryRun && edits.length > 0;
  if (asks) {
    process.stderr.write(`${edits.flatMap(renderEdit).join('\n')}\n`);
    if (!(await confirmed('Make this change?'))) {
      cli.exitCode = EXIT.failure;
      return;
    }
    // The client may have saved its settings while the question was open.
    edits = plan();
  }
  if (!dryRun) for (const edit of edits) writeEdit(edit);

  const unchanged = `Sediment is ${undo ? 'not' : 'already'} installed in ${title}.`;
  const done = undo
    ? `Removed from ${title}. Your memories are where they were.`
    : `Restart ${title} to begin. Add --undo to take this back.`;
  const result = {
    client,
    written: !dryRun && edits.length > 0,
    files: edits.map(({ path, changes }) => ({ path, changes })),
  };
  cli.print(result, () =>
    edits.length === 0
      ? unchanged
      : [...(asks ? [] : edits.flatMap(renderEdit)), dryRun ? 'Nothing was changed.' : done],
  );
}

function renderEdit({ path, changes }: FileEdit): string[] {
  const lines = changes.map(
    ({ action, key, value }) =>
      `${SIGNS[action]} ${key} ${style.dim(safe(withoutPassword(JSON.stringify(value) ?? '')))}`,
  );
  return [style.bold(safe(path)), ...indent(lines)];
}

function launchWith(flags: Record<string, string | undefined>): Launch {
  const settings = CARRIED.flatMap((name) => {
    const value = flags[name] ?? process.env[variableOf(name)];
    if (!value) return [];
    const isPath = name === 'config' || (name === 'db' && isFile(value));
    return [`--${name}`, isPath ? resolve(value) : value];
  });
  return { command: process.execPath, args: [MAIN, ...settings] };
}

function warningsOn(cli: Cli, { args }: Launch): string[] {
  const left = Object.keys(cli.settings)
    .filter((name) => !CARRIED.includes(name))
    .map(variableOf)
    .filter((variable) => process.env[variable]);
  const hasPassword = args.some((word) => withoutPassword(word) !== word);
  return [
    left.length > 0 &&
      `The client may not see ${left.join(', ')}. Put those settings in Sediment's config file.`,
    hasPassword &&
      "The database's password will stand in the client's settings. Sediment's config file is a better place.",
  ].filter((warning) => warning !== false);
}

function withoutPassword(text: string): string {
  return text.replace(/(:\/\/[^:/@\s]*):[^/@\s]+@/g, '$1:…@').replace(/([?&]password=)[^&\s"']+/g, '$1…');
}
