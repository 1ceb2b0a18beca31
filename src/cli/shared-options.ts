import { type Command, Option } from 'commander';
import { integer, keyValue, time } from './arguments.js';

/** The flags that say when, and over which messages, a command reads. */
export function withViewOptions(command: Command): Command {
  return command
    .option('--as-of <time>', 'what was true then', time)
    .option('--known-at <time>', 'what the store held then', time)
    .option('--now <time>', 'when it is asked, which "last week" and decay depend on', time)
    .option('--where <key=value>', 'only from messages with this metadata (repeatable)', keyValue);
}

export function withPageOptions(command: Command): Command {
  return command
    .option('--limit <n>', 'how many to show (default: 100)', integer)
    .option('--cursor <cursor>', 'where the previous page ended');
}

/** The flags of every command that searches. */
export function withRecallOptions(command: Command): Command {
  return withViewOptions(command)
    .addOption(new Option('--only <type>', 'one type of hit').choices(['memories', 'episodes']))
    .option('--expand', 'let the language model reword the query');
}
