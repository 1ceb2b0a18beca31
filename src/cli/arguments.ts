import { InvalidArgumentError } from 'commander';
import { messageOf } from '../memory/errors.js';
import type { Metadata } from '../memory/records/episode.js';
import type { Condition } from '../memory/records/filters.js';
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
  return { ...earlier, [key]: scalar(value) };
}

const RANGES = { '>': 'gt', '>=': 'gte', '<': 'lt', '<=': 'lte' } as const;

/** Collects `key=value`, `key!=value` and ranges such as `key>=2`. Several values of one key mean any of them. */
export function condition(text: string, earlier: Record<string, Condition> = {}): Record<string, Condition> {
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
