import type { Workspace } from '../workspace.js';

export type AnswerMethods = Record<never, never>;

export function answerMethods(_workspace: Workspace): AnswerMethods {
  return {};
}
