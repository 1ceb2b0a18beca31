import { type Command, Option } from 'commander';
import { vitalities } from '../memory/records/memory.js';
import { condition, integer, list, time } from './arguments.js';

export function withMessageFilters(command: Command): Command {
  return command
    .option(
      '--where <key=value>',
      'only from messages with this metadata; also != < <= > >= (repeatable)',
      condition,
    )
    .option('--conversation <name>', 'only from this conversation')
    .option('--only-scope <name>', 'only from this scope, without "global"');
}

/** The flags that say when, and over which messages and memories, a command reads. */
export function withViewOptions(command: Command): Command {
  return withMessageFilters(command)
    .option('--as-of <time>', 'what was true then', time)
    .option('--known-at <time>', 'what the store held then', time)
    .option('--now <time>', 'when it is asked, which "last week" and decay depend on', time)
    .option('--kinds <kinds>', 'only memories of these kinds, such as preference,rule', list)
    .option('--tags <tags>', 'only memories with any of these tags', list)
    .option('--entity <name>', 'only memories that mention this person, place or thing')
    .option('--disputed', 'only memories that conflict with another')
    .addOption(new Option('--vitality <level>', 'only memories that have faded so far').choices(vitalities));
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
