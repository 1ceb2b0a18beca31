import type { ExportDestination } from '../../formats/export/export-subject.js';
import {
  type ExportOptions,
  type ExportReport,
  exportOptionsSchema,
  type ImportOptions,
  type ImportReport,
  importOptionsSchema,
  requireOneDocument,
} from '../../formats/schemas.js';
import type { ImportInput } from '../../formats/sources/inputs.js';
import { listDocuments } from '../../ledger/episodes/documents.js';
import { SedimentError } from '../../memory/errors.js';
import { parseInput } from '../../memory/parse-input.js';
import type { DocumentSummary } from '../../memory/records/document.js';
import type { Page } from '../../memory/records/memory.js';
import type { LongRunning } from '../../memory/reports/progress.js';
import type { Workspace } from '../../workspace.js';
import { type PageOptions, pageOptionsSchema } from '../schemas/browsing-schemas.js';
import { longRunningShape } from '../schemas/shared-schemas.js';

export interface TransferMethods {
  /**
   * Adds the history in files, folders, ZIPs or streams, whose formats are told by their content. It is searchable
   * at once, and `consolidate` makes memories of it. Importing again adds only what is new, and nothing erased.
   *
   * @example
   * await memory.import('travel-policy.pdf', { document: 'travel' }); // replaces the earlier version
   */
  import(input: ImportInput | ImportInput[], options?: ImportOptions & LongRunning): Promise<ImportReport>;
  /**
   * The documents in view, by name.
   *
   * @example
   * const { items } = await memory.documents(); // [{ name: 'travel', sections: 12, … }]
   */
  documents(options?: PageOptions): Promise<Page<DocumentSummary>>;
  /** Writes the whole subject to a file or a stream: as JSONL that `import` restores, or as Markdown. */
  export(destination: ExportDestination, options?: ExportOptions & LongRunning): Promise<ExportReport>;
}

export function transferMethods(workspace: Workspace): TransferMethods {
  return {
    async import(input, options = {}) {
      const settings = parseInput(importOptionsSchema.extend(longRunningShape), options, 'options');
      const inputs = Array.isArray(input) ? input : [input];
      if (inputs.length === 0) throw new SedimentError('invalid_input', 'input: give at least one file.');
      requireOneDocument(settings, inputs);
      const { importFiles } = await import('../../formats/import/import-files.js');
      const { ImportedSession } = await import('../../sessions/imported-session.js');
      return importFiles(workspace, inputs, settings, (client, file) => new ImportedSession(client, file));
    },
    documents: async (options = {}) =>
      listDocuments(workspace, parseInput(pageOptionsSchema, options, 'options')),
    async export(destination, options = {}) {
      const settings = parseInput(exportOptionsSchema.extend(longRunningShape), options, 'options');
      const isStream =
        destination instanceof WritableStream || typeof Object(destination).write === 'function';
      if (!isStream && (typeof destination !== 'string' || destination === '')) {
        throw new SedimentError('invalid_input', "destination: must be a file's path or a writable stream.");
      }
      const { exportSubject } = await import('../../formats/export/export-subject.js');
      return exportSubject(workspace, destination, settings);
    },
  };
}
