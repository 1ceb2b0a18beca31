import { parseInput } from '../../memory/parse-input.js';
import type { LongRunning } from '../../memory/reports/progress.js';
import {
  type AskOptions,
  type AskResult,
  askOptionsSchema,
  questionSchema,
} from '../../recall/ask/ask-schemas.js';
import type { Workspace } from '../../workspace.js';
import { longRunningShape } from '../schemas/shared-schemas.js';

export interface AnswerMethods {
  /** A short answer with the words that it rests on, or an abstention. The first call may download the reader. */
  ask(question: string, options?: AskOptions & LongRunning): Promise<AskResult>;
}

export function answerMethods(workspace: Workspace): AnswerMethods {
  return {
    async ask(question, options = {}) {
      const asked = parseInput(questionSchema, question, 'question');
      const parsed = parseInput(askOptionsSchema.extend(longRunningShape), options, 'options');
      return (await import('../../recall/ask/ask.js')).ask(workspace, asked, parsed);
    },
  };
}
