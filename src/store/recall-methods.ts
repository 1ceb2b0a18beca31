import type { Workspace } from '../workspace.js';

export type RecallMethods = Record<never, never>;

export function recallMethods(_workspace: Workspace): RecallMethods {
  return {};
}
