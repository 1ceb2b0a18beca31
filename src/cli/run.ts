import { CommanderError, Option } from 'commander';
import { codeOf, messageOf, SedimentError } from '../memory/errors.js';
import { VERSION } from '../version.js';
import { Cli, type DefineCommand, EXIT, EXIT_OF_ERROR } from './cli.js';
import { Command, GROUPS } from './command.js';
import { errorStyle, safe } from './output/terminal.js';

/** Runs the command line, and gives the exit code. */
export async function run(args: string[]): Promise<number> {
  const program = new Command('sediment')
    .description('Long-term memory for AI agents: cited, current and erasable.')
    .version(VERSION)
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError('Add --help to see how it is used.')
    .examples(
      'sediment import ~/Downloads/chatgpt-export.zip',
      'sediment remember "Deploys happen on Tuesdays."',
      'sediment ask "When do we deploy?"',
    )
    .exitOverride();
  const cli = new Cli(program);
  let named: Command | undefined;
  try {
    const { leading, rest } = splitAtCommand(args);
    for (const [key, value] of Object.entries(leading)) program.setOptionValue(key, value);
    const name = rest[0] === 'help' ? rest[1] : rest[0];
    const commands = await loadCommands(program, cli, name);
    named = commands.find((command) => command.name() === name);
    addGlobalOptions(program, named);
    for (const command of commands) program.addCommand(command);
    await program.commandsGroup('Help:').helpCommand(true).parseAsync(rest, { from: 'user' });
    return cli.exitCode;
  } catch (error) {
    return reportFailure(cli, error, named);
  }
}

/** Searched in this order, so a hook loads no other command, and the heavier files load only for their own. */
const COMMAND_FILES: (() => Promise<{ commands: Record<string, DefineCommand> }>)[] = [
  () => import('./commands/hook.js'),
  () => import('./commands/read.js'),
  () => import('./commands/browse.js'),
  () => import('./commands/write.js'),
  () => import('./commands/change.js'),
  () => import('./commands/review.js'),
  () => import('./commands/entities.js'),
  () => import('./commands/maintain.js'),
  () => import('./commands/keys.js'),
  () => import('./commands/serve.js'),
  () => import('./commands/models.js'),
  () => import('./commands/install.js'),
];

/** Other tools' names for these commands. They only produce a suggestion, and are not aliases. */
const SUGGESTIONS: Record<string, string[]> = {
  recall: ['search', 'find', 'query'],
  erase: ['forget', 'delete', 'remove', 'rm', 'reset', 'clear'],
  retract: ['forget'],
  correct: ['update', 'edit'],
  show: ['get'],
  list: ['ls', 'memories'],
};

/** Loads the command that was named, or all of them if none has that name. */
export async function loadCommands(program: Command, cli: Cli, named = ''): Promise<Command[]> {
  const meant = Object.keys(SUGGESTIONS).filter((name) => SUGGESTIONS[name]?.includes(named));
  if (meant.length > 0) {
    throw new SedimentError(
      'invalid_input',
      `There is no command "${named}". Did you mean ${meant.join(' or ')}?`,
    );
  }
  const definitions = new Map<string, DefineCommand>();
  for (const load of COMMAND_FILES) {
    for (const [name, define] of Object.entries((await load()).commands)) definitions.set(name, define);
    if (definitions.has(named)) break;
  }
  const groups: string[] = Object.values(GROUPS);
  return (definitions.has(named) ? [named] : [...definitions.keys()].sort())
    .map((name) => {
      const command = new Command(name).copyInheritedSettings(program);
      definitions.get(name)?.(command, cli);
      return command;
    })
    .sort((a, b) => groups.indexOf(a.helpGroup()) - groups.indexOf(b.helpGroup()));
}

const GLOBAL_OPTIONS = {
  '--db <path|url>': 'a SQLite file or a postgres:// URL (default: in your data folder)',
  '--subject <id>': 'whose memory (default: "default")',
  '--also-read <ids>': 'other subjects for recall, context and ask to read, such as team,company',
  '--scope <name>': 'a project or agent: reads see it and "global", and writes go to it',
  '--speaker <name>': 'whom "I" means',
  '--model <provider:name>': 'a language model, such as ollama:qwen3',
  '--config <file>': 'settings as JSON (default: ~/.config/sediment/config.json)',
  '--json': 'print the result as JSON',
};

/**
 * Adds the global flags, which may come before or after the command. If the command has a flag of the same name, that
 * one wins after it. So `erase --speaker Ines` selects her messages, and a `--speaker` in a shell alias selects
 * nothing.
 */
export function addGlobalOptions(program: Command, command?: Command): Command {
  const own = command ? [command, ...command.commands].flatMap(({ options }) => options) : [];
  for (const [flags, description] of Object.entries(GLOBAL_OPTIONS)) {
    const option = new Option(flags, description);
    if (!own.some(({ long }) => long === option.long)) program.addOption(option);
  }
  return program;
}

/** The values of the global flags before the command, and the words from the command on. */
function splitAtCommand(args: string[]): { leading: Record<string, unknown>; rest: string[] } {
  const parser = addGlobalOptions(new Command()).passThroughOptions().exitOverride();
  const { operands, unknown } = parser.parseOptions(args);
  return { leading: parser.opts(), rest: [...operands, ...unknown] };
}

/** Prints an error on stderr, and with `--json` on stdout too. Returns the exit code. */
function reportFailure(cli: Cli, error: unknown, command: Command | undefined): number {
  if (error instanceof CommanderError) return reportUsage(cli, error);
  const code = codeOf(error);
  const message =
    code === 'aborted'
      ? 'Interrupted. Run the command again to carry on.'
      : withFlags(messageOf(error), command);
  cli.print({ error: { code, message } }, () => '');
  process.stderr.write(`${errorStyle.red('error:')} ${safe(message)}\n`);
  if (process.env.SEDIMENT_DEBUG) console.error(error);
  return EXIT_OF_ERROR[code];
}

/** Commander has printed the help or the mistake itself. */
function reportUsage(cli: Cli, { exitCode, code, message }: CommanderError): number {
  if (exitCode === 0) return 0;
  const cause = code === 'commander.help' ? 'Name a command.' : message.replace(/^error: /, '');
  cli.print({ error: { code: 'invalid_input', message: cause } }, () => '');
  return EXIT.badInput;
}

/** Rewrites the library's paths in an error as flags: `options.asOf:` becomes `--as-of:`. */
function withFlags(message: string, command: Command | undefined): string {
  return message.replace(
    /(?<=^|; )\w+\.(\w+)(?:\[\d+\])?(?=: )/g,
    (place, field) => command?.options.find((option) => option.attributeName() === field)?.long ?? place,
  );
}
