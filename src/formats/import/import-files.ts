import { writeScope } from '../../ledger/binding.js';
import { hasCode, SedimentError, throwIfAborted } from '../../memory/errors.js';
import { DOCUMENT_PREFIX, type Metadata, SECTION_PREFIX } from '../../memory/records/episode.js';
import type { LongRunning } from '../../memory/reports/progress.js';
import { ALL_SCOPES, type CodingClient, codingClients } from '../../memory/vocabulary.js';
import type { Workspace } from '../../workspace.js';
import { detectDocumentFormat, detectFormat } from '../detect.js';
import { documentLimits } from '../limits.js';
import { numbering, stableId } from '../names.js';
import { requireDocumentSize } from '../readers/documents.js';
import type { Format } from '../readers/format.js';
import { importRules } from '../rules/import-rules.js';
import type { ImportOptions, ImportReport } from '../schemas.js';
import { type ImportInput, type Input, listInput, nameOf } from '../sources/inputs.js';
import type { Source } from '../sources/source.js';
import { eachSource, isWorthOpening } from '../sources/zip.js';
import { openTextFile, type TextFile } from '../text/text-file.js';
import { EntryWriter, inOwnScope } from './entry-writer.js';
import type { Identified } from './identify.js';
import { readEntries } from './read-entries.js';
import { restoreExport } from './restore-export.js';
import { emptyReport, FileTally } from './tally.js';

/** Errors that fail one file, and don't stop the import of the others. */
const FILE_ERRORS = [
  'invalid_input',
  'limit_exceeded',
  'unknown_format',
  'not_found',
  'schema_too_new',
] as const;

/** Stores the work state and lessons of a coding agent's session, after the import has stored its messages. */
export interface SessionRecorder {
  follow(entries: AsyncIterable<Identified>): AsyncIterable<Identified>;
  recordSteps(workspace: Workspace, metadata: Metadata | undefined): Promise<void>;
}

type OpenSession = (client: CodingClient, file: TextFile) => SessionRecorder;

/** Imports every input that can be read, and throws only if none could. Running it again resumes it. */
export function importFiles(
  workspace: Workspace,
  inputs: ImportInput[],
  options: ImportOptions & LongRunning,
  openSession: OpenSession,
): Promise<ImportReport> {
  return new ImportRun(workspace, options, openSession).run(inputs);
}

class ImportRun {
  readonly #report: ImportReport;
  readonly #writer: EntryWriter;
  readonly #progress = { done: 0, shown: 0, total: 0 };
  /** Why the first file of the current folder or ZIP was skipped. It is reported if no file can be imported. */
  #firstSkipped: string | undefined;
  /** The last recognised file that had nothing to import. Its records are counted as skipped, so the file is not. */
  #accountedFor: string | undefined;

  constructor(
    private readonly workspace: Workspace,
    private readonly options: ImportOptions & LongRunning,
    private readonly openSession: OpenSession,
  ) {
    this.#report = emptyReport(options.dryRun ?? false);
    this.#writer = new EntryWriter(workspace, this.#report.dryRun);
  }

  async run(inputs: ImportInput[]): Promise<ImportReport> {
    const listed: { name: string; files: Input[] }[] = [];
    for (const input of inputs) {
      const name = nameOf(input);
      await listInput(input, this.options.signal).then(
        (files) => listed.push({ name, files }),
        (error) => this.#skipFile(name, error, false),
      );
    }
    if (this.options.document !== undefined && listed.some(({ files }) => files[0]?.found !== false))
      throw notOneFile();
    const wanted = listed.flatMap(({ files }) => files).filter((file) => !isIgnored(file));
    this.#progress.total = wanted.reduce((sum, { size }) => sum + size, 0);
    for (const { name, files } of listed) await this.#importInput(name, files);

    if (this.workspace.engine.isMetered) this.#report.expectedTokens = this.#writer.tokens;

    const { files, failed } = this.#report;
    const [failure] = failed;
    if (files.length > 0 || !failure) return this.#report;
    const others = failed.length > 1 ? ` ${failed.length - 1} more failed too.` : '';
    throw new SedimentError(
      failure.code,
      `Nothing was imported from ${failure.file}. ${failure.message}${others}`,
    );
  }

  async #importInput(name: string, files: Input[]): Promise<void> {
    const outcomes = (): number => this.#report.files.length + this.#report.failed.length;
    const before = outcomes();
    this.#firstSkipped = undefined;
    for (const file of files) {
      if (isIgnored(file)) this.#skipFile(file.name);
      else await this.#importFile(file).catch((error) => this.#skipFile(file.name, error, file.found));
    }
    if (outcomes() > before) return;
    const example = this.#firstSkipped === undefined ? '' : ` ${this.#firstSkipped}`;
    const error = new SedimentError('unknown_format', `It holds no file that can be imported.${example}`);
    this.#skipFile(name, error, false);
  }

  async #importFile(file: Input): Promise<void> {
    const start = this.#progress.done;
    const opened = await file.open();
    try {
      await eachSource(opened, {
        signal: this.options.signal,
        skipFile: (name, error) => this.#skipFile(name, error),
        visit: async (source, weight) => {
          const bytes = weight * file.size;
          await this.#importSource(source, bytes).catch((error) =>
            this.#skipFile(source.name, error, source.found),
          );
          this.#progress.done += bytes;
        },
      });
    } finally {
      await opened.close();
      this.#progress.done = start + file.size;
    }
    this.#show(file.name, 0);
  }

  async #importSource(source: Source, bytes: number): Promise<void> {
    const { document } = this.options;
    if (document !== undefined) return this.#importDocument(document, source);
    const file = await openTextFile(source, this.options);
    const format = await detectFormat(file, this.options.format);
    const tally = new FileTally(this.#report, source.name);
    if (format === 'agents') {
      await importRules(this.workspace, file, this.options, tally);
      return warnOfEncoding(file, tally);
    }
    const show = (): void => {
      this.#show(source.name, file.share * bytes);
      throwIfAborted(this.options.signal);
    };
    const name = format === 'sediment' ? format : format.name;
    try {
      if (format === 'sediment') await restoreExport(this.workspace, file, this.#report.dryRun, tally, show);
      else await this.#importEntries(format, file, tally, show);
    } catch (error) {
      // The batches before the error are stored, so report them.
      if (tally.added > 0) tally.finish(name);
      throw error;
    }
    if (name !== 'pdf') warnOfEncoding(file, tally);
    tally.finish(name);
  }

  async #importDocument(name: string, source: Source): Promise<void> {
    if (source.found) throw notOneFile();
    const options = { ...this.options, metadata: { document: name, ...this.options.metadata } };
    const file = await openTextFile(requireDocumentSize(source), options);
    const format = await detectDocumentFormat(file, options.format);
    const tally = new FileTally(this.#report, source.name);
    const scope = writeScope(this.workspace);
    const sections = await readDocument(readEntries(format, file, options, tally), { name, scope });
    if (tally.firstProblem)
      throw new SedimentError('limit_exceeded', `It is too long: ${tally.firstProblem}.`);
    if (sections.length === 0)
      throw new SedimentError(
        'unknown_format',
        `It looks like ${format.description}, but has no text to keep.`,
      );

    throwIfAborted(options.signal);
    this.#report.removed = await this.#writer.replace(name, sections, tally);
    if (tally.reasons.has('erased'))
      tally.warn('Some of its sections were erased, and stay so. To store them again, give it another name.');
    if (format.name !== 'pdf') warnOfEncoding(file, tally);
    tally.finish(format.name);
  }

  async #importEntries(format: Format, file: TextFile, tally: FileTally, show: () => void): Promise<void> {
    const entries = readEntries(format, file, this.options, tally);
    // Derive scopes only for a binding to all scopes, and only from a local file, since that reads the folders it
    // names.
    const choosesScope = this.workspace.scope === ALL_SCOPES && file.source.path !== undefined;
    const scoped = choosesScope ? inOwnScope(entries, tally) : entries;
    const client = codingClients.find((name) => name === format.name);
    const session = client && this.openSession(client, file);
    await this.#writer.write(session ? session.follow(scoped) : scoped, tally, show);
    // Skip the steps if some messages were erased, since the steps may reveal what those said.
    if (session && !this.#report.dryRun && !tally.reasons.has('erased'))
      await session.recordSteps(this.workspace, this.options.metadata);
    if (tally.understood > 0 || tally.reasons.has('marked do not remember')) return;
    const reasons = [...tally.reasons].map(([reason, count]) => `${count} ${reason}`).join(', ');
    const details = [reasons && `skipped: ${reasons}`, tally.firstProblem].filter(Boolean).join('; ');
    if (tally.skipped > 0) this.#accountedFor = file.source.name;
    throw new SedimentError(
      tally.firstProblem ? 'invalid_input' : 'unknown_format',
      `It looks like ${format.description}, but has no messages${details && ` (${details})`}.`,
    );
  }

  /**
   * Reports a file as skipped if it was found in a folder or a ZIP and has an unknown format, and otherwise as failed.
   */
  #skipFile(name: string, error?: unknown, found = true): void {
    if (error !== undefined && !hasCode(error, ...FILE_ERRORS)) throw error;
    const tally = new FileTally(this.#report, name);
    if (error && !(found && error.code === 'unknown_format')) tally.fail(error);
    else {
      if (name !== this.#accountedFor) tally.skip('file of another kind');
      if (error) this.#firstSkipped ??= `${name}: ${error.message}`;
    }
  }

  #show(label: string, bytes: number): void {
    const progress = this.#progress;
    // Some formats read a file twice, and progress must not go backwards.
    progress.shown = Math.min(progress.total, Math.max(progress.shown, Math.round(progress.done + bytes)));
    this.options.onProgress?.({ step: 'import', done: progress.shown, total: progress.total, label });
  }
}

function isIgnored({ found, name }: Input): boolean {
  return found && !isWorthOpening(name);
}

function warnOfEncoding({ detected, garbled }: TextFile, tally: FileTally): void {
  const advice = 'set --encoding, or if it was joined from several files, import them apart.';
  // Without a byte-order mark, the detector gives a name such as `utf-16-le`. That is a guess, so it gets a warning too.
  if (detected && !/^utf-\d+$/.test(detected))
    tally.warn(
      `It is not UTF-8, and was read as ${detected.replace('windows', 'Windows')}. If letters are wrong, ${advice}`,
    );
  else if (garbled)
    tally.warn(`Some of its characters are damaged, and stand as \uFFFD. If many are, ${advice}`);
}

function notOneFile(): SedimentError {
  return new SedimentError('invalid_input', 'document: names one file, not a folder or a ZIP.');
}

/**
 * Reads a whole document before anything is written, so that an error leaves the earlier version in place. A section's
 * id is a hash of its text, so it stays the same when the section moves.
 */
async function readDocument(
  entries: AsyncIterable<Identified>,
  { name, scope }: { name: string; scope: string },
): Promise<Identified[]> {
  const numbered = numbering();
  const sections: Identified[] = [];
  for await (const entry of entries) {
    const id = numbered(SECTION_PREFIX + stableId(scope, entry.role, entry.name, entry.text));
    if (sections.push({ ...entry, conversation: DOCUMENT_PREFIX + name, id }) > documentLimits.sections) {
      const most = documentLimits.sections.toLocaleString('en');
      throw new SedimentError('limit_exceeded', `A document may have ${most} sections. Split it.`);
    }
  }
  return sections;
}
