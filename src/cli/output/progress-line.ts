import type { Progress } from '../../memory/reports/progress.js';
import { details, oneLine } from './terminal.js';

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

/** A terminal is redrawn often. A log gets a line now and then, and none for quick work. */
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
