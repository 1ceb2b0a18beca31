import type { SedimentError } from '../../memory/errors.js';
import type { SkipReason } from '../readers/format.js';
import type { FormatName, ImportReport } from '../schemas.js';

const MAX_PROBLEMS = 100;

/** Counts one file's results, and adds them to the import's report. */
export class FileTally {
  added = 0;
  skipped = 0;
  /** Records that were understood, whether or not they were new. */
  understood = 0;
  firstProblem: string | undefined;
  readonly reasons = new Map<SkipReason, number>();
  readonly #report: ImportReport;
  readonly #file: string;
  readonly #warned = new Set<string>();

  constructor(report: ImportReport, file: string) {
    this.#report = report;
    this.#file = file;
  }

  add(count = 1): void {
    this.added += count;
    this.#report.added += count;
  }

  addMemories(count: number): void {
    this.#report.memories += count;
  }

  skip(reason: SkipReason, count = 1): void {
    if (count === 0) return;
    this.skipped += count;
    this.reasons.set(reason, (this.reasons.get(reason) ?? 0) + count);
    this.#report.skipped += count;
    this.#report.reasons[reason] = (this.#report.reasons[reason] ?? 0) + count;
  }

  damage(where: string, message: string): void {
    this.skip('damaged');
    this.firstProblem ??= `at ${where} ${message}`;
    const { problems } = this.#report;
    if (problems.length < MAX_PROBLEMS) problems.push({ file: this.#file, where, message });
  }

  /** Gives one warning of each kind. */
  warn(message: string, kind = message): void {
    if (this.#warned.has(kind)) return;
    this.#warned.add(kind);
    this.#report.warnings.push({ file: this.#file, message });
  }

  /** Warns once for the whole import, with advice that would be the same for every file. */
  warnOnce(opening: string, rest: string): void {
    if (!this.#report.warnings.some(({ message }) => message.startsWith(opening))) this.warn(opening + rest);
  }

  finish(format: FormatName): void {
    this.#report.files.push({ name: this.#file, format, added: this.added, skipped: this.skipped });
  }

  fail({ code, message }: SedimentError): void {
    this.#report.failed.push({ file: this.#file, code, message });
  }
}

export function emptyReport(dryRun: boolean): ImportReport {
  const lists = { files: [], problems: [], warnings: [], failed: [] };
  return {
    dryRun,
    added: 0,
    removed: 0,
    skipped: 0,
    reasons: {},
    memories: 0,
    ...lists,
    expectedTokens: null,
  };
}
