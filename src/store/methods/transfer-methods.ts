import type { ExportDestination } from '../../formats/export/export-subject.js';
import {
  type ExportOptions,
  type ExportReport,
  exportOptionsSchema,
  type ImportOptions,
  type ImportReport,
  importOptionsSchema,
} from '../../formats/schemas.js';
import type { ImportInput } from '../../formats/sources/inputs.js';
import { SedimentError } from '../../memory/errors.js';
import { parseInput } from '../../memory/parse-input.js';
import type { LongRunning } from '../../memory/reports/progress.js';
import type { Workspace } from '../../workspace.js';
import { longRunningShape } from '../schemas/shared-schemas.js';

export interface TransferMethods {
  /**
   * Adds the history in files, folders, ZIPs or streams, whose formats are told by their content. It is searchable
   * at once, and `consolidate` makes memories of it. Importing again adds only what is new, and nothing erased.
   */
  import(input: ImportInput | ImportInput[], options?: ImportOptions & LongRunning): Promise<ImportReport>;
  /** Writes the whole subject to a file or a stream: as JSONL that `import` restores, or as Markdown. */
  export(destination: ExportDestination, options?: ExportOptions & LongRunning): Promise<ExportReport>;
}

export function transferMethods(workspace: Workspace): TransferMethods {
  return {
    async import(input, options = {}) {
      const settings = parseInput(importOptionsSchema.extend(longRunningShape), options, 'options');
      const inputs = Array.isArray(input) ? input : [input];
      if (inputs.length === 0) throw new SedimentError('invalid_input', 'input: give at least one file.');
      const { importFiles } = await import('../../formats/import/import-files.js');
      return importFiles(workspace, inputs, settings);
    },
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
