import { createInterface } from 'node:readline/promises';
import { type Command, InvalidArgumentError } from 'commander';
import type { Metadata } from '../memory/episode.js';
import { SedimentError } from '../memory/errors.js';
import { limits } from '../memory/limits.js';
import { AN_ISO_TIME, parseInstant } from '../memory/time.js';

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
  const isJson = /^(?:true|false|null|-?(?:0|[1-9]\d{0,14})(?:\.\d+)?|"[^"\\\p{Cc}]*")$/u.test(value);
  return { ...earlier, [key]: isJson ? JSON.parse(value) : value };
}

/** Collects a flag that may be repeated, or given a comma-separated list. */
export function list(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(',').map((item) => item.trim())];
}

/** The flags that say when, and over which messages, a command reads. */
export function withViewOptions(command: Command): Command {
  return command
    .option('--as-of <time>', 'what was true then', time)
    .option('--known-at <time>', 'what the store held then', time)
    .option('--where <key=value>', 'only from messages with this metadata (repeatable)', keyValue);
}

export function withPageOptions(command: Command): Command {
  return command
    .option('--limit <n>', 'how many to show (default: 100)', integer)
    .option('--cursor <cursor>', 'where the previous page ended');
}

/** The words given as arguments, or else what is piped in. */
export async function textFrom(words: string[]): Promise<string> {
  if (words.length > 0 && words.join(' ') !== '-') return words.join(' ');
  if (process.stdin.isTTY)
    throw new SedimentError('invalid_input', 'Give the text as an argument, or pipe it in.');
  let text = '';
  for await (const chunk of process.stdin.setEncoding('utf8')) {
    text += chunk;
    if (text.length > limits.message)
      throw new SedimentError('limit_exceeded', `stdin: over ${limits.message} characters.`);
  }
  if (text.trim() === '')
    throw new SedimentError('invalid_input', 'There is no text: give it as an argument, or pipe it in.');
  return text;
}

export async function confirmed(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  try {
    return /^y(?:es)?$/i.test((await terminal.question(`${question} [y/N] `)).trim());
  } finally {
    terminal.close();
  }
}
