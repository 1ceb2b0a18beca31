import type { Binding } from '../../ledger/binding.js';
import { SedimentError } from '../../memory/errors.js';
import { ALL_SCOPES, GLOBAL_SCOPE } from '../../memory/vocabulary.js';

export const EXPORT_NAME = 'sediment-export';

/** Rises only when an older Sediment would misread the file. New fields and record types don't raise it. */
export const EXPORT_VERSION = 1;

export function isExportHeader(value: unknown): boolean {
  return (value as { format?: unknown } | null | undefined)?.format === EXPORT_NAME;
}

/**
 * An export as pieces of text. `counts` is the type of record that a piece holds, and `total` the number of records.
 */
export interface Rendering {
  total: number | null;
  pieces: AsyncIterable<{ text: string; counts?: string }>;
}

/** An export spans every scope, so a caller that is confined to one may neither make nor restore it. */
export function requireOwner({ scope }: Pick<Binding, 'scope'>, action: string): void {
  if (scope === ALL_SCOPES || scope === GLOBAL_SCOPE) return;
  throw new SedimentError(
    'forbidden',
    `${action} covers the whole subject, not the scope "${scope}". Leave the scope out.`,
  );
}
