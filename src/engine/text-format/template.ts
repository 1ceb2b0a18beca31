import { oneLine } from '../../models/language/escape-text.js';

/** A place for a value: `{anything}`, or the `fN` of a handle. */
const SLOT = /\{[^{}]*\}|(?<=\[)fN(?=\])/g;

/** An operation's input as text: fixed lines, and perhaps one line that repeats. */
export interface Template {
  lines: string[];
  repeated?: string;
}

/** What fills a template's slots, in order. A row that is a plain string is a line of its own kind. */
export interface Filling {
  values: string[];
  rows?: (string[] | string)[];
}

/** Reads a template as a task card writes it: `\n` parts the lines, and a last line of `...` repeats the one above. */
export function parseTemplate(text: string): Template {
  const lines = text.split(/\\n|\n/);
  if (lines.at(-1) !== '...') return { lines };
  const repeated = lines.at(-2) ?? '';
  return { lines: lines.slice(0, lines.indexOf(repeated)), repeated };
}

export function slotCounts({ lines, repeated = '' }: Template): [fixed: number, repeated: number] {
  return [lines.join('\n').match(SLOT)?.length ?? 0, repeated.match(SLOT)?.length ?? 0];
}

export function fillTemplate({ lines, repeated = '' }: Template, { values, rows }: Filling): string {
  // The heading of a list goes with the list.
  const headed = rows?.length === 0 && !lines.at(-1)?.match(SLOT);
  const fixed = headed ? lines.slice(0, -1) : lines;
  return [
    ...(fixed.length > 0 ? [fill(fixed.join('\n'), values)] : []),
    ...(rows ?? []).map((row) => (typeof row === 'string' ? oneLine(row) : fill(repeated, row))),
  ].join('\n');
}

function fill(text: string, values: string[]): string {
  let next = 0;
  return text.replace(SLOT, () => oneLine(values[next++] ?? ''));
}
