import type { Workspace } from '../workspace.js';

export type ExtractionMethods = Record<never, never>;

export function extractionMethods(_workspace: Workspace): ExtractionMethods {
  return {};
}
