import picocolors from 'picocolors';
import { inertText } from '../../memory/text/inert-text.js';

function colorsFor(stream: NodeJS.WriteStream): ReturnType<typeof picocolors.createColors> {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const forced = Boolean(FORCE_COLOR) && FORCE_COLOR !== '0';
  return picocolors.createColors(!NO_COLOR && (forced || (stream.isTTY === true && TERM !== 'dumb')));
}

export const style = colorsFor(process.stdout);
export const errorStyle = colorsFor(process.stderr);

export const safe = inertText;

/** Safe text on one line, shortened if need be. */
export function oneLine(text: string, length: number = Number.POSITIVE_INFINITY): string {
  const line = safe(text).replace(/\s+/g, ' ').trim();
  return line.length <= length
    ? line
    : `${line
        .slice(0, length - 1)
        .toWellFormed()
        .trimEnd()}…`;
}

export function plural(count: number, one: string, many: string = `${one}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? one : many}`;
}

/** Joins the parts of a line of details, leaving out those that are missing. */
export function details(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join(' · ');
}

export function indent(lines: string[]): string[] {
  return lines.map((line) => (line === '' ? line : `  ${line}`));
}

/** Puts an empty line between blocks of lines. */
export function paragraphs(blocks: string[][]): string[] {
  return blocks
    .filter(({ length }) => length > 0)
    .flatMap((block, index) => (index === 0 ? block : ['', ...block]));
}

/** Labels and values, in two columns. */
export function table(rows: [label: string, value: string | false | null | undefined][]): string[] {
  const shown = rows.filter(([, value]) => value);
  const width = Math.max(0, ...shown.map(([label]) => label.length));
  return shown.map(([label, value]) => `${style.dim(label.padEnd(width))}  ${value}`);
}

/** How to get the next page, if there is one. */
export function morePages(nextCursor: string | null): string[] {
  return nextCursor ? [style.dim(`More: --cursor ${nextCursor}`)] : [];
}
