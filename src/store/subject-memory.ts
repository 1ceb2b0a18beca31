import type { Workspace } from '../workspace.js';
import { type AnswerMethods, answerMethods } from './methods/answer-methods.js';
import { type BrowsingMethods, browsingMethods } from './methods/browsing-methods.js';
import { type ExtractionMethods, extractionMethods } from './methods/extraction-methods.js';
import { type RecallMethods, recallMethods } from './methods/recall-methods.js';
import { type StagingMethods, stagingMethods } from './methods/staging-methods.js';
import { type TransferMethods, transferMethods } from './methods/transfer-methods.js';
import { type UpkeepMethods, upkeepMethods } from './methods/upkeep-methods.js';
import { type WritingMethods, writingMethods } from './methods/writing-methods.js';

/** One subject's memory. No call on it can reach another subject's, but for searches of those in `alsoRead`. */
export interface SubjectMemory
  extends WritingMethods,
    BrowsingMethods,
    RecallMethods,
    AnswerMethods,
    StagingMethods,
    ExtractionMethods,
    UpkeepMethods,
    TransferMethods {}

export function subjectMemory(workspace: Workspace): SubjectMemory {
  return {
    ...writingMethods(workspace),
    ...browsingMethods(workspace),
    ...recallMethods(workspace),
    ...answerMethods(workspace),
    ...stagingMethods(workspace),
    ...extractionMethods(workspace),
    ...upkeepMethods(workspace),
    ...transferMethods(workspace),
  };
}
