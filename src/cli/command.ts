import { Command as BaseCommand, InvalidArgumentError, Option } from 'commander';
import { messageOf } from '../memory/errors.js';
import type { Metadata } from '../memory/records/episode.js';
import type { Condition } from '../memory/records/filters.js';
import { vitalities } from '../memory/records/memory.js';
import { AN_ISO_TIME, parseInstant } from '../memory/time.js';

/** Commander's `Command`, with two shorthands. */
export class Command extends BaseCommand {
  /** Ends the help with these command lines. */
  examples(...lines: string[]): this {
    return this.addHelpText('after', `\nExamples:\n${lines.map((line) => `  $ ${line}`).join('\n')}`);
  }

  /** Adds an option that takes one of a few values. */
  choice(flags: string, description: string, values: readonly string[]): this {
    return this.addOption(new Option(flags, description).choices(values));
  }
}

/** The headings under which `--help` lists the commands. */
export const GROUPS = {
  write: 'Remember:',
  read: 'Recall:',
  change: 'Correct:',
  review: 'Review:',
  entities: 'Entities and attributes:',
  connect: 'Connect an agent:',
  models: 'Models:',
  maintain: 'Maintain:',
} as const;

export function integer(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

export function time(text: string): string {
  if (!parseInstant(text)) throw new InvalidArgumentError(`It must be ${AN_ISO_TIME}.`);
  return text;
}

/** Collects `key=value` flags. Numbers, `true`, `false`, `null` and quoted strings are read as JSON. */
export function keyValue(text: string, earlier: Metadata = {}): Metadata {
  const [, key, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (key === undefined || value === undefined) throw new InvalidArgumentError('It must be key=value.');
  return { ...earlier, [key]: scalar(value) };
}

const RANGES = { '>': 'gt', '>=': 'gte', '<': 'lt', '<=': 'lte' } as const;

/** Collects `key=value`, `key!=value` and ranges such as `key>=2`. Several values of one key mean any of them. */
function condition(text: string, earlier: Record<string, Condition> = {}): Record<string, Condition> {
  const [, key, operator, value] =
    /^([^=]+?)([!<>]?=)(.*)$/s.exec(text) ?? /^([^<>]+)([<>])(.*)$/s.exec(text) ?? [];
  if (key === undefined || value === undefined)
    throw new InvalidArgumentError('It must be key=value, or have one of != < <= > >= between them.');
  const known = (Object.hasOwn(earlier, key) && earlier[key]) || {};
  const name = operator === '=' ? 'in' : operator === '!=' ? 'not' : RANGES[operator as keyof typeof RANGES];
  const operand = name === 'in' || name === 'not' ? [known[name] ?? [], scalar(value)].flat() : scalar(value);
  return { ...earlier, [key]: { ...known, [name]: operand } };
}

function scalar(text: string): Metadata[string] {
  const isJson = /^(?:true|false|null|-?(?:0|[1-9]\d{0,14})(?:\.\d+)?|"[^"\\\p{Cc}]*")$/u.test(text);
  return isJson ? JSON.parse(text) : text;
}

/** Collects a flag that may be repeated, or given a comma-separated list. */
export function list(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(',').map((item) => item.trim())];
}

export function json(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InvalidArgumentError(`It must be JSON: ${messageOf(error)}`);
  }
}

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

/** Adds the flags that choose a point in time and filter the messages and memories. */
export function withViewOptions(command: Command): Command {
  return withMessageFilters(command)
    .option('--as-of <time>', 'what was true then', time)
    .option('--known-at <time>', 'what the store held then', time)
    .option('--now <time>', 'when it is asked, which "last week" and decay depend on', time)
    .option('--kinds <kinds>', 'only memories of these kinds, such as preference,rule', list)
    .option('--tags <tags>', 'only memories with any of these tags', list)
    .option('--entity <name>', 'only memories that mention this person, place or thing')
    .option('--disputed', 'only memories that conflict with another')
    .choice('--vitality <level>', 'only memories that have faded so far', vitalities);
}

export function withPageOptions(command: Command): Command {
  return command
    .option('--limit <n>', 'how many to show (default: 100)', integer)
    .option('--cursor <cursor>', 'where the previous page ended');
}

/** The flags of every command that searches. */
export function withRecallOptions(command: Command): Command {
  return withViewOptions(command)
    .choice('--only <type>', 'one type of hit', ['memories', 'episodes'])
    .option('--expand', 'let the language model reword the query');
}

/** The argument and flags of a command that changes one memory. */
export function withChangeOptions(command: Command): Command {
  return command
    .helpGroup(GROUPS.change)
    .argument('<id>', "the memory's id")
    .option('--reason <text>', 'why, for its history')
    .option('--expected-change-id <id>', 'fail unless this is still its latest change');
}
