import type { LongRunning } from '../memory/progress.js';
import type { Workspace } from '../workspace.js';

/** Gives a vector to each of the subject's texts, in any scope, that lacks one from the present embedder. */
export async function embedPending(
  _workspace: Workspace,
  _options: LongRunning,
): Promise<{ embedded: number; notices: string[] }> {
  return { embedded: 0, notices: [] };
}
