import { deleteSubjectOptionsSchema, deletionReportSchema } from '../memory/reports/erasure.js';
import type { Method } from './methods/method.js';
import { type ReadingMethods, readingMethods } from './methods/reading.js';
import { type StagingMethods, stagingMethods } from './methods/staging.js';
import { type TransferMethods, transferMethods } from './methods/transfer.js';
import { type UpkeepMethods, upkeepMethods } from './methods/upkeep.js';
import { type WritingMethods, writingMethods } from './methods/writing.js';

/** One subject's memory. Its calls never touch another subject, except that searches also read those in `alsoRead`. */
export interface SubjectMemory
  extends WritingMethods,
    ReadingMethods,
    StagingMethods,
    UpkeepMethods,
    TransferMethods {}

const methods = {
  ...writingMethods,
  ...readingMethods,
  ...stagingMethods,
  ...upkeepMethods,
  ...transferMethods,
};
export type Methods = typeof methods;

/** The declaration of each method of `SubjectMemory`. */
export const methodList = Object.entries(methods) as [keyof SubjectMemory, Method][];

/** A method of the store, since it may affect other subjects. Over HTTP it has a route under the subject. */
export const deleteSubjectMethod: Method = {
  route: 'POST /delete',
  access: 'write',
  tag: 'Change',
  summary: 'Remove the subject, all that it holds and the keys that name it, beyond recovery',
  options: deleteSubjectOptionsSchema,
  result: deletionReportSchema,
  wholeSubject: true,
  long: true,
};
