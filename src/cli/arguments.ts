import { InvalidArgumentError } from 'commander';
import { messageOf } from '../memory/errors.js';
import type { Metadata } from '../memory/records/episode.js';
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

export function json(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InvalidArgumentError(`It must be JSON: ${messageOf(error)}`);
  }
}
