import type { Workspace } from '../workspace.js';

export type UpkeepMethods = Record<never, never>;

export function upkeepMethods(_workspace: Workspace): UpkeepMethods {
  return {};
}
