import { readdirSync } from 'node:fs';
import { Command, CommanderError } from 'commander';
import { messageOf, SedimentError } from '../memory/errors.js';
import { VERSION } from '../version.js';
import { Cli, type DefineCommand } from './cli.js';
import { EXIT, EXIT_OF_ERROR } from './exit-codes.js';
import { examples, GROUPS } from './help.js';
import { errorStyle, safe } from './output/terminal.js';

/** Runs the command line, and gives the exit code. */
export async function run(args: string[]): Promise<number> {
  const program = withGlobalOptions(new Command('sediment'))
    .description('Long-term memory for AI agents: cited, current and erasable.')
    .version(VERSION)
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError('Add --help to see how it is used.')
    .addHelpText(
      'after',
      examples(
        'sediment import ~/Downloads/chatgpt-export.zip',
        'sediment remember "Deploys happen on Tuesdays."',
        'sediment ask "When do we deploy?"',
      ),
    )
    .helpCommand(false)
    .exitOverride();
  const cli = new Cli(program);
  try {
    await addCommands(program, cli, args);
    await program.parseAsync(args, { from: 'user' });
    return cli.exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT.badInput;
    return reportFailure(cli, error);
  }
}

export function withGlobalOptions(program: Command): Command {
  return program
    .option('--db <path|url>', 'a SQLite file or a postgres:// URL (default: in your data folder)')
    .option('--subject <id>', 'whose memory (default: "default")')
    .option('--scope <name>', 'a project or agent: reads see it and "global", and writes go to it')
    .option('--speaker <name>', 'whom "I" means')
    .option('--model <provider:name>', 'a language model, such as ollama:qwen3')
    .option('--config <file>', 'settings as JSON (default: ~/.config/sediment/config.json)')
    .option('--json', 'print the result as JSON');
}

/** Loads only the command that was named, so that it starts fast. Help loads them all. */
async function addCommands(program: Command, cli: Cli, args: string[]): Promise<void> {
  const files = readdirSync(new URL('./commands', import.meta.url));
  const names = files.flatMap((file) => /^([a-z-]+)\.js$/.exec(file)?.[1] ?? []);
  const [named = ''] = withGlobalOptions(new Command()).exitOverride().parseOptions(args).operands;

  const commands: Command[] = [];
  for (const name of names.includes(named) ? [named] : names) {
    const { define }: { define: DefineCommand } = await import(`./commands/${name}.js`);
    const command = new Command(name).copyInheritedSettings(program);
    define(command, cli);
    commands.push(command);
  }
  const groups: string[] = Object.values(GROUPS);
  commands.sort((a, b) => groups.indexOf(a.helpGroup()) - groups.indexOf(b.helpGroup()));
  for (const command of commands) program.addCommand(command);
}

function reportFailure(cli: Cli, error: unknown): number {
  const code = error instanceof SedimentError ? error.code : 'internal';
  const message = code === 'aborted' ? 'Interrupted. Run the command again to carry on.' : messageOf(error);
  cli.print({ error: { code, message } }, () => '');
  process.stderr.write(`${errorStyle.red('error:')} ${safe(message)}\n`);
  if (process.env.SEDIMENT_DEBUG) console.error(error);
  return EXIT_OF_ERROR[code];
}
