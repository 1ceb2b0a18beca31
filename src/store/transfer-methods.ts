import type { Workspace } from '../workspace.js';

export type TransferMethods = Record<never, never>;

export function transferMethods(_workspace: Workspace): TransferMethods {
  return {};
}
