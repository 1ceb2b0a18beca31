import { Command } from 'commander';
import { VERSION } from '../version.js';
import { Cli } from './cli.js';
import { addGlobalOptions, splitAtCommand } from './global-options.js';
import { examples } from './help.js';
import { loadCommands } from './load-commands.js';
import { reportFailure } from './report-failure.js';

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
