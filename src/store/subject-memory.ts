import type { Workspace } from '../workspace.js';
import { type AnswerMethods, answerMethods } from './answer-methods.js';
import { type BrowsingMethods, browsingMethods } from './browsing-methods.js';
import { type ExtractionMethods, extractionMethods } from './extraction-methods.js';
import { type RecallMethods, recallMethods } from './recall-methods.js';
import { type StagingMethods, stagingMethods } from './staging-methods.js';
import { type TransferMethods, transferMethods } from './transfer-methods.js';
import { type UpkeepMethods, upkeepMethods } from './upkeep-methods.js';
import { type WritingMethods, writingMethods } from './writing-methods.js';

/** One subject's memory. No call on it can reach another subject's. */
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
