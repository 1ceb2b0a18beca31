import picocolors from 'picocolors';
import type { Progress } from '../../memory/reports/progress.js';
import { inertText } from '../../memory/text/inert-text.js';

function colorsFor(stream: NodeJS.WriteStream): ReturnType<typeof picocolors.createColors> {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const forced = Boolean(FORCE_COLOR) && FORCE_COLOR !== '0';
  return picocolors.createColors(!NO_COLOR && (forced || (stream.isTTY === true && TERM !== 'dumb')));
}

export const style = colorsFor(process.stdout);
export const errorStyle = colorsFor(process.stderr);

export const safe = inertText;

/** Safe text on one line of at most `length` characters. */
export function oneLine(text: string, length: number = Number.POSITIVE_INFINITY): string {
  const line = safe(text).replace(/\s+/g, ' ').trim();
  if (line.length <= length) return line;
  const start = line.slice(0, length - 1).toWellFormed();
  return `${start.trimEnd()}…`;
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

const VERBS: Record<Progress['step'], string> = {
  download: 'Downloading',
  import: 'Importing',
  export: 'Exporting',
  extract: 'Reading',
  decide: 'Deciding',
  embed: 'Embedding',
  profile: 'Filling in',
  erase: 'Erasing',
  upkeep: 'Tidying',
  verify: 'Verifying',
};

/** How often progress is shown: redrawn on a terminal, or appended to a log. */
const REDRAW_MS = 100;
const LOG_MS = 5_000;

/** One line of progress, with the time left. Steps that run side by side share it. */
export class ProgressLine {
  readonly #steps = new Map<string, { progress: Progress; since: number; doneThen: number }>();
  #shownAt = Date.now();
  #isDrawn = false;

  constructor(private readonly stream: NodeJS.WriteStream) {}

  show(progress: Progress): void {
    const { step, done, total } = progress;
    const known = this.#steps.get(step);
    const start = known && known.progress.done <= done ? known : { since: Date.now(), doneThen: done };
    if (total !== null && done >= total) this.#steps.delete(step);
    else this.#steps.set(step, { ...start, progress });
    if (this.#steps.size === 0) this.clear();
    else if (Date.now() - this.#shownAt >= (this.stream.isTTY ? REDRAW_MS : LOG_MS)) this.#draw();
  }

  clear(): void {
    if (this.#isDrawn) this.stream.write('\r\u001b[K');
    this.#isDrawn = false;
  }

  #draw(): void {
    this.#shownAt = Date.now();
    const line = details(
      ...[...this.#steps.values()].map(({ progress, since, doneThen }) =>
        describe(progress, (progress.done - doneThen) / (Date.now() - since)),
      ),
    );
    this.#isDrawn = this.stream.isTTY === true;
    this.stream.write(
      this.#isDrawn ? `\r\u001b[K${oneLine(line, (this.stream.columns || 80) - 1)}` : `${line}\n`,
    );
  }
}

function describe({ step, done, total, label }: Progress, perMs: number): string {
  const what = `${VERBS[step]}${label ? ` ${oneLine(label, 40)}` : ''}`;
  if (total === null) return `${what} ${done.toLocaleString('en')}`;
  const seconds = Math.ceil((total - done) / perMs / 1000);
  const left = seconds < 120 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
  return `${what} ${Math.floor((100 * done) / total)}%${Number.isFinite(seconds) ? `, ${left} left` : ''}`;
}
