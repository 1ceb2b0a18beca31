export const EXPORT_NAME = 'sediment-export';

export function isExportHeader(value: unknown): boolean {
  return (value as { format?: unknown } | null | undefined)?.format === EXPORT_NAME;
}
