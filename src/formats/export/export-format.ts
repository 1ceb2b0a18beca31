export const EXPORT_NAME = 'sediment-export';

/** Rises only when an older Sediment would misread the file. New fields and record types don't raise it. */
export const EXPORT_VERSION = 1;

export function isExportHeader(value: unknown): boolean {
  return (value as { format?: unknown } | null | undefined)?.format === EXPORT_NAME;
}
