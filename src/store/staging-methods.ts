import type { Workspace } from '../workspace.js';

export type StagingMethods = Record<never, never>;

export function stagingMethods(_workspace: Workspace): StagingMethods {
  return {};
}
