import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { SedimentError } from '../memory/errors.js';
import type { LongRunning } from '../memory/reports/progress.js';
import { inertJson } from '../memory/text/inert-text.js';
import { ALL_SCOPES } from '../memory/vocabulary.js';
import { isFile } from '../storage/is-file.js';
import type { Store } from '../store/open-store.js';
import type { StoreOptions } from '../store/store-options.js';
import type { SubjectMemory } from '../store/subject-memory.js';
import { ProgressLine } from './output/progress-line.js';
import { errorStyle, safe } from './output/terminal.js';
import { type CliSettings, readSettings, toStoreOptions } from './settings.js';

const DEFAULT_SUBJECT = 'default';

/** Each file in `commands/` exports one of these as `define`, and is given the command that bears its name. */
export type DefineCommand = (command: Command, cli: Cli) => void;

interface Opening extends StoreOptions {
  /** The command may be the first to write, so the store and the subject need not exist. */
  create?: boolean;
}

/** What every command shares: the settings, the store, and the two output streams. */
export class Cli {
  /** Set it for a command that printed its result, yet didn't fully succeed. */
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

  async withStore<Result>(use: (store: Store) => Promise<Result>, opening: Opening = {}): Promise<Result> {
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

  /** The person at the terminal is the owner, so without `--scope` they read every scope. */
  withMemory<Result>(
    use: (memory: SubjectMemory) => Promise<Result>,
    { scope: defaultScope = ALL_SCOPES, ...opening }: Opening & { scope?: string } = {},
  ): Promise<Result> {
    const { scope = defaultScope, alsoRead, speaker } = this.settings;
    return this.withStore(async (store) => {
      const memory = store.subject(this.subject, { scope, alsoRead, speaker });
      for (const subject of opening.create ? [] : [this.subject, ...(alsoRead ?? [])])
        await this.#warnIfUnknown(store, subject);
      return use(memory);
    }, opening);
  }

  /** An empty result from the wrong subject would pass for a memory that holds nothing. */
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

  /** For a result that has no other form. */
  printJson(result: unknown): void {
    this.print(result, (value) => inertJson(value, 2));
  }

  /** Tells the person something on stderr, where it stays out of pipes. */
  notify(...notices: string[]): void {
    this.#progress.clear();
    for (const notice of notices) process.stderr.write(`${errorStyle.yellow(safe(notice))}\n`);
  }
}

/** A mistyped path would otherwise become a new store, and pass for an empty one. The default can't be mistyped. */
function requireDatabase(named: string | undefined): void {
  if (named === undefined || !isFile(named) || existsSync(named)) return;
  throw new SedimentError(
    'not_found',
    `There is no store at ${resolve(named)}. Check the path; add, import and remember make a new one.`,
  );
}
