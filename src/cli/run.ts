import { Command, CommanderError } from 'commander';
import { messageOf, SedimentError } from '../memory/errors.js';
import { VERSION } from '../version.js';
import { Cli } from './cli.js';
import { EXIT, EXIT_OF_ERROR } from './exit-codes.js';
import { addGlobalOptions, splitAtCommand } from './global-options.js';
import { examples } from './help.js';
import { loadCommands } from './load-commands.js';
import { errorStyle, safe } from './output/terminal.js';

/** Runs the command line, and gives the exit code. */
export async function run(args: string[]): Promise<number> {
  const program = new Command('sediment')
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
    .exitOverride();
  const cli = new Cli(program);
  try {
    const { leading, rest } = splitAtCommand(args);
    for (const [name, value] of Object.entries(leading)) program.setOptionValue(name, value);
    const commands = await loadCommands(program, cli, rest[0]);
    addGlobalOptions(program, commands.length === 1 ? commands[0] : undefined);
    for (const command of commands) program.addCommand(command);
    await program.commandsGroup('Help:').helpCommand(true).parseAsync(rest, { from: 'user' });
    return cli.exitCode;
  } catch (error) {
    return error instanceof CommanderError ? reportUsage(cli, error) : reportFailure(cli, error);
  }
}

/** Commander has printed the help or the mistake itself. */
function reportUsage(cli: Cli, { exitCode, code, message }: CommanderError): number {
  if (exitCode === 0) return 0;
  const cause = code === 'commander.help' ? 'Name a command.' : message.replace(/^error: /, '');
  cli.print({ error: { code: 'invalid_input', message: cause } }, () => '');
  return EXIT.badInput;
}

function reportFailure(cli: Cli, error: unknown): number {
  const code = error instanceof SedimentError ? error.code : 'internal';
  const message = code === 'aborted' ? 'Interrupted. Run the command again to carry on.' : messageOf(error);
  cli.print({ error: { code, message } }, () => '');
  process.stderr.write(`${errorStyle.red('error:')} ${safe(message)}\n`);
  if (process.env.SEDIMENT_DEBUG) console.error(error);
  return EXIT_OF_ERROR[code];
}
