import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { type ErrorCode, SedimentError } from '../memory/errors.js';
import { limits } from '../memory/limits.js';
import type { LongRunning } from '../memory/reports/progress.js';
import { inertJson } from '../memory/text/inert-text.js';
import { ALL_SCOPES } from '../memory/vocabulary.js';
import { isFile } from '../storage/is-file.js';
import type { Store } from '../store/open-store.js';
import type { StoreOptions } from '../store/store-options.js';
import type { SubjectMemory } from '../store/subject-memory.js';
import type { Command } from './command.js';
import { errorStyle, morePages, ProgressLine, safe } from './output/terminal.js';
import { type CliSettings, readSettings, toStoreOptions } from './settings.js';

export const EXIT = {
  failure: 1,
  badInput: 2,
  notFound: 3,
  conflict: 4,
  unavailable: 5,
  /** Part of the work was done, and running the command again may do the rest. */
  incomplete: 6,
  interrupted: 130,
} as const;

export const EXIT_OF_ERROR: Record<ErrorCode, number> = {
  invalid_input: EXIT.badInput,
  limit_exceeded: EXIT.badInput,
  unknown_format: EXIT.badInput,
  invalid_evidence: EXIT.badInput,
  not_found: EXIT.notFound,
  untrusted_source: EXIT.conflict,
  needs_review: EXIT.conflict,
  change_conflict: EXIT.conflict,
  candidate_decision_conflict: EXIT.conflict,
  candidate_resolved: EXIT.conflict,
  invalid_state_transition: EXIT.conflict,
  stale_cursor: EXIT.conflict,
  job_conflict: EXIT.conflict,
  result_rejected: EXIT.conflict,
  lease_lost: EXIT.conflict,
  model_unavailable: EXIT.unavailable,
  model_denied: EXIT.unavailable,
  model_output: EXIT.unavailable,
  model_truncated: EXIT.unavailable,
  budget_exceeded: EXIT.unavailable,
  storage_unavailable: EXIT.unavailable,
  storage_busy: EXIT.unavailable,
  storage_full: EXIT.unavailable,
  schema_too_new: EXIT.unavailable,
  rate_limited: EXIT.unavailable,
  unavailable: EXIT.unavailable,
  unauthorized: EXIT.failure,
  forbidden: EXIT.failure,
  internal: EXIT.failure,
  aborted: EXIT.interrupted,
};

const DEFAULT_SUBJECT = 'default';

/** Declares a command's arguments and action. Each file in `commands/` exports a table of these, by name. */
export type DefineCommand = (command: Command, cli: Cli) => void;

interface OpenOptions extends StoreOptions {
  /** The command may be the first to write, so the store and the subject need not exist. */
  create?: boolean;
}

/** What every command shares: the settings, the store, and the two output streams. */
export class Cli {
  /** A command sets this if it printed its result but didn't fully succeed. */
  exitCode = 0;
  readonly #progress = new ProgressLine(process.stderr);
  #settings: CliSettings | undefined;
  #interruption: AbortController | undefined;

  constructor(private readonly program: Command) {}

  get settings(): CliSettings {
    this.#settings ??= readSettings(this.program.opts());
    return this.#settings;
  }

  get subject(): string {
    return this.settings.subject ?? DEFAULT_SUBJECT;
  }

  get json(): boolean {
    return this.program.opts().json === true;
  }

  /** Progress on stderr, and a signal that the first Ctrl-C or SIGTERM aborts. The second ends the process. */
  get longRunning(): Required<LongRunning> {
    if (!this.#interruption) {
      const interruption = new AbortController();
      for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => interruption.abort());
      this.#interruption = interruption;
    }
    return { signal: this.#interruption.signal, onProgress: (progress) => this.#progress.show(progress) };
  }

  async withStore<Result>(
    use: (store: Store) => Promise<Result>,
    opening: OpenOptions = {},
  ): Promise<Result> {
    const { create, ...overrides } = opening;
    if (!create) requireDatabase(this.settings.db);
    const { openStore } = await import('../store/open-store.js');
    const store = await openStore({
      ...toStoreOptions(this.settings),
      onProgress: (progress) => this.#progress.show(progress),
      ...overrides,
    });
    try {
      return await use(store);
    } finally {
      await store.close();
    }
  }

  /** Runs `use` on the subject's memory. Without `--scope` it reads every scope, since the user owns the store. */
  withMemory<Result>(
    use: (memory: SubjectMemory) => Promise<Result>,
    { scope: defaultScope = ALL_SCOPES, ...opening }: OpenOptions & { scope?: string } = {},
  ): Promise<Result> {
    const { scope = defaultScope, alsoRead, speaker } = this.settings;
    return this.withStore(async (store) => {
      const memory = store.subject(this.subject, { scope, alsoRead, speaker });
      for (const subject of opening.create ? [] : [this.subject, ...(alsoRead ?? [])])
        await this.#warnIfUnknown(store, subject);
      return use(memory);
    }, opening);
  }

  /** Warns about a mistyped subject, which would otherwise look like an empty one. */
  async #warnIfUnknown(store: Store, subject: string): Promise<void> {
    const [nearest] = (await store.subjects({ prefix: subject, limit: 1 })).items;
    if (nearest?.id === subject || (await store.subjects({ limit: 1 })).items.length === 0) return;
    this.notify(
      `Nothing is stored for the subject "${subject}". Give ${subject === this.subject ? '--subject' : 'another to --also-read'}; "sediment subjects" lists them.`,
    );
  }

  /** Prints a result as JSON, or for people. `render` must pass users' text through `safe`. */
  print<Result>(result: Result, render: (result: Result) => string | string[]): void {
    this.#progress.clear();
    const text = this.json ? inertJson(result, 2) : [render(result)].flat().join('\n');
    if (text !== '') process.stdout.write(`${text}\n`);
  }

  /** Calls one method of the subject's memory, and prints its result. */
  async printResult<Result>(
    call: (memory: SubjectMemory) => Promise<Result>,
    render: (result: Result) => string | string[],
  ): Promise<void> {
    this.print(await this.withMemory(call), render);
  }

  /** Calls a method that lists things, and prints each item. `empty` is printed if there is none. */
  printPage<Item>(
    call: (memory: SubjectMemory) => Promise<{ items: Item[]; nextCursor?: string | null }>,
    render: (items: Item[]) => string[],
    empty: string,
  ): Promise<void> {
    return this.printResult(call, ({ items, nextCursor = null }) =>
      items.length > 0 ? [...render(items), ...morePages(nextCursor)] : empty,
    );
  }

  /** Calls a method whose result has notices, and prints them before the result. */
  async printWithNotices<Result extends { notices: string[] }>(
    call: (memory: SubjectMemory) => Promise<Result>,
    render: (result: Result) => string | string[],
  ): Promise<void> {
    const result = await this.withMemory(call);
    this.notify(...result.notices);
    this.print(result, render);
  }

  /** Asks before a change. If the user declines, the command's exit code is a failure. */
  async confirm(question: string): Promise<boolean> {
    const isConfirmed = await confirmed(question);
    if (!isConfirmed) this.exitCode = EXIT.failure;
    return isConfirmed;
  }

  /** Prints notices on stderr, so that they stay out of pipes. */
  notify(...notices: string[]): void {
    this.#progress.clear();
    for (const notice of notices) process.stderr.write(`${errorStyle.yellow(safe(notice))}\n`);
  }
}

/** Refuses a SQLite path that doesn't exist. A mistyped path would otherwise create a new, empty store. */
function requireDatabase(named: string | undefined): void {
  if (named === undefined || !isFile(named) || existsSync(named)) return;
  throw new SedimentError(
    'not_found',
    `There is no store at ${resolve(named)}. Check the path; add, import and remember make a new one.`,
  );
}

/** The words given as arguments, or else what is piped in. */
export async function textFrom(words: string[]): Promise<string> {
  if (words.length > 0 && words.join(' ') !== '-') return words.join(' ');
  if (process.stdin.isTTY)
    throw new SedimentError('invalid_input', 'Give the text as an argument, or pipe it in.');
  let text = '';
  for await (const chunk of process.stdin.setEncoding('utf8')) {
    text += chunk;
    if (text.length > limits.message)
      throw new SedimentError('limit_exceeded', `stdin: over ${limits.message} characters.`);
  }
  if (text.trim() === '')
    throw new SedimentError('invalid_input', 'There is no text: give it as an argument, or pipe it in.');
  return text;
}

export async function confirmed(question: string): Promise<boolean> {
  const { createInterface } = await import('node:readline/promises');
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  try {
    return /^y(?:es)?$/i.test((await terminal.question(`${question} [y/N] `)).trim());
  } finally {
    terminal.close();
  }
}
