import { type Command, CommanderError } from 'commander';
import { messageOf, SedimentError } from '../memory/errors.js';
import type { Cli } from './cli.js';
import { EXIT, EXIT_OF_ERROR } from './exit-codes.js';
import { errorStyle, safe } from './output/terminal.js';

/** Tells of an error on stderr, and with `--json` on stdout too. Gives the exit code. */
export function reportFailure(cli: Cli, error: unknown, command: Command | undefined): number {
  if (error instanceof CommanderError) return reportUsage(cli, error);
  const code = error instanceof SedimentError ? error.code : 'internal';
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

/** The library names a bad value as in `options.asOf:`, where the person typed `--as-of`. */
function withFlags(message: string, command: Command | undefined): string {
  return message.replace(
    /(?<=^|; )\w+\.(\w+)(?:\[\d+\])?(?=: )/g,
    (place, field) => command?.options.find((option) => option.attributeName() === field)?.long ?? place,
  );
}
