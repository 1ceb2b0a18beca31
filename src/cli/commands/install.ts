import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type Client, type Launch, lastingPath } from '../../integrations/install/client.js';
import { CLIENTS, snippetFor } from '../../integrations/install/clients.js';
import { type FileEdit, planEdit, writeEdit } from '../../integrations/install/edit-settings.js';
import { SedimentError } from '../../memory/errors.js';
import { clientProviderOf } from '../../models/language/providers/connect-client.js';
import { variablesOf } from '../../models/remote/endpoint.js';
import { isFile } from '../../storage/is-file.js';
import { defaultDatabase } from '../../store/default-database.js';
import { type Cli, confirmed, type DefineCommand } from '../cli.js';
import { GROUPS } from '../command.js';
import { indent, safe, style } from '../output/terminal.js';
import { type CliSettings, defaultConfigFile, variableOf } from '../settings.js';

const MAIN = fileURLToPath(new URL('../main.js', import.meta.url));

/**
 * The settings that are written into the client's command line as flags, since it doesn't inherit this shell's
 * variables.
 */
const CARRIED = ['config', 'db', 'subject', 'scope', 'speaker', 'model'];

/** The command with which a client starts Sediment, using the same store and settings as this shell. */
function launchWith(flags: Record<string, string | undefined>, settings: CliSettings): Launch {
  // The default paths depend on variables too, so they are written out.
  const defaults: typeof flags = {
    config: existsSync(defaultConfigFile()) ? defaultConfigFile() : undefined,
    db: settings.db ? undefined : defaultDatabase(),
  };
  const args = CARRIED.flatMap((name) => {
    const value = flags[name] || process.env[variableOf(name)] || defaults[name];
    if (!value) return [];
    const isPath = name === 'config' || (name === 'db' && isFile(value));
    return [`--${name}`, isPath ? resolve(value) : value];
  });
  return { command: lastingPath(process.execPath), args: [lastingPath(MAIN), ...args] };
}

/** Warnings about settings that this shell has and the client may not. */
function warningsOn({ args }: Launch, settings: CliSettings): string[] {
  const { db = '', model, modelKey, modelUrl, embedder, embedderKey, embedderUrl } = settings;
  const left = [
    ...Object.keys(settings)
      .filter((name) => !CARRIED.includes(name))
      .map(variableOf),
    ...variablesOf(String(model), { key: modelKey, url: modelUrl }),
    ...variablesOf(String(embedder), { key: embedderKey, url: embedderUrl }),
  ].filter((variable) => process.env[variable]);
  const ofPostgres =
    /^postgres/i.test(db) && !isFile(db)
      ? Object.keys(process.env).filter((name) => /^PG[A-Z]+$/.test(name))
      : [];
  return [
    left.length > 0 &&
      `The client may not see ${[...new Set(left)].join(', ')}. Put those settings in Sediment's config file.`,
    ofPostgres.length > 0 &&
      `The client may not see ${ofPostgres.join(', ')}. Put the database's whole URL in Sediment's config file.`,
    args.some((word) => withoutPassword(word) !== word) &&
      "The database's password will stand in the client's settings. Sediment's config file is a better place.",
  ].filter((warning) => warning !== false);
}

function withoutPassword(text: string): string {
  return text.replace(/(:\/\/[^:/@\s]*):[^/@\s]+@/g, '$1:…@').replace(/([?&]password=)[^&\s"']+/g, '$1…');
}

interface Flags {
  undo?: boolean;
  dryRun?: boolean;
  yes?: boolean;
}

const BUDGET = 'The setting budgetCallsPerDay limits it.';

const SIGNS = { add: style.green('+'), update: style.yellow('~'), remove: style.red('-') };

const install: DefineCommand = (command, cli) => {
  const editable = [...CLIENTS.keys()].join(', ');
  command
    .helpGroup(GROUPS.connect)
    .description('give a coding agent, Claude Desktop or Cursor this memory')
    .argument('<client>', `${editable}; for any other, such as vscode, a snippet is printed`)
    .option('--undo', 'take Sediment out of its settings again; memories stay')
    .option('--dry-run', 'show the change, and make none')
    .option('-y, --yes', "don't ask first (a terminal is asked; a script is not)")
    .examples(
      'sediment install claude-code',
      'sediment --model claude-code:haiku install claude-code',
      'sediment --subject maya install cursor --dry-run',
      'sediment install cursor --undo',
    )
    .action(async (client: string, flags: Flags) => {
      const known = CLIENTS.get(client);
      const model = flags.undo ? undefined : await offerModel(cli, known, flags);
      const launch = launchWith({ model, ...command.optsWithGlobals() }, cli.settings);
      if (!flags.undo) cli.notify(...warningsOn(launch, cli.settings));
      if (known) return editSettings(cli, client, known, launch, flags);
      if (flags.undo)
        throw new SedimentError('invalid_input', `Sediment edits the settings of ${editable} only.`);
      cli.notify(`Add this to the MCP settings of ${client}. Sediment edits those of ${editable} itself.`);
      cli.print({ client, snippet: snippetFor(client, launch) }, ({ snippet }) => safe(snippet));
    });
};

/**
 * Offers the client's own model, and returns it if the user agrees. It uses their plan, so `--yes` doesn't imply it.
 */
async function offerModel(cli: Cli, client: Client | undefined, flags: Flags): Promise<string | undefined> {
  const { model } = cli.settings;
  if (clientProviderOf(model)) cli.notify(`${model} spends your plan. ${BUDGET}`);
  if (model || !client?.model) return undefined;
  const offer = `${client.title}'s own model can read your sessions for memories, with no API key. That spends your plan.`;
  if (!isInteractive(flags)) {
    cli.notify(`${offer} To allow it, add --model ${client.model}.`);
    return undefined;
  }
  cli.notify(`${offer} ${BUDGET}`);
  return (await confirmed(`Use ${client.model}?`)) ? client.model : undefined;
}

function isInteractive({ yes, dryRun }: Flags): boolean {
  return process.stdin.isTTY && !yes && !dryRun;
}

async function editSettings(
  cli: Cli,
  client: string,
  { title, files, nextStep }: Client,
  launch: Launch,
  flags: Flags,
): Promise<void> {
  const { undo = false, dryRun } = flags;
  const plan = (): FileEdit[] =>
    files(launch)
      .map((file) => planEdit(file, undo))
      .filter(({ changes }) => changes.length > 0);
  let edits = plan();
  const asks = isInteractive(flags) && edits.length > 0;
  if (asks) {
    process.stderr.write(`${edits.flatMap(renderEdit).join('\n')}\n`);
    if (!(await cli.confirm('Make this change?'))) return;
    // The client may have saved its settings while the question was open.
    edits = plan();
  }
  if (!dryRun) for (const edit of edits) writeEdit(edit);

  const unchanged = `Sediment is ${undo ? 'not' : 'already'} installed in ${title}.`;
  const done = undo
    ? `Removed from ${title}. Your memories are where they were.`
    : [`Restart ${title} to begin.`, nextStep ?? [], 'Add --undo to take this back.'].flat().join(' ');
  const result = {
    client,
    // For compatibility: `install codex` used to print only the snippet.
    ...(client === 'codex' && { snippet: snippetFor(client, launch) }),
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

export const commands = { install };
