import { type Command, Option } from 'commander';
import { time, withViewOptions } from './arguments.js';

/** The flags of every command that searches. */
export function withRecallOptions(command: Command): Command {
  return withViewOptions(command)
    .addOption(new Option('--only <type>', 'one type of hit').choices(['memories', 'episodes']))
    .option('--now <time>', 'when the question is asked, which "last week" depends on', time)
    .option('--expand', 'let the language model reword the query');
}
