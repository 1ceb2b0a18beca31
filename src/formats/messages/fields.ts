// Other programs' formats change, so these accessors return an empty value, and never throw, for an unexpected type.
import type { Metadata } from '../../memory/records/episode.js';

export type Fields = Readonly<Record<string, unknown>>;

export function isObject(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function fields(value: unknown): Fields {
  return isObject(value) ? value : {};
}

export function list(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function text(value: unknown): string | undefined {
  return typeof value === 'string' && value.trim() !== '' ? value : undefined;
}

export function label(value: unknown): string | undefined {
  if (typeof value === 'number') return String(value);
  // Fixed-width exports pad with NULs.
  return text(value)?.replaceAll('\0', '').trim() || undefined;
}

export function time(value: unknown): string | number | undefined {
  return typeof value === 'number' ? value || undefined : text(value);
}

/** The entries of an object that can be metadata. */
export function scalars(value: unknown): Metadata {
  const entries = Object.entries(fields(value));
  const kept = entries.filter(([, each]) => ['string', 'number', 'boolean'].includes(typeof each));
  return Object.fromEntries(kept) as Metadata;
}

export function joined(parts: string[]): string {
  return parts
    .map((part) => part.trim())
    .filter(Boolean)
    .join('\n\n');
}

/** The fields of a JSON text. Undefined if the text is not JSON. */
export function parseFields(json: string): Fields | undefined {
  try {
    return fields(JSON.parse(json));
  } catch {
    return undefined;
  }
}
