import type { NewCandidate } from '../../memory/records/candidate.js';
import type { Episode } from '../../memory/records/episode.js';
import type { Workspace } from '../../workspace.js';

/** Episodes of one scope that are read together. */
export interface Batch {
  /** In the order of their arrival, perhaps from several conversations. */
  episodes: Episode[];
  /** The turns just before them in their conversations, which were read in an earlier batch. */
  context: Episode[];
}

export interface Extraction {
  /** In the order in which they were said. */
  candidates: NewCandidate[];
  /** Items that failed a check. */
  rejected: { reason: string }[];
  notices: string[];
}

/**
 * Reads a batch and proposes candidates; it writes none. The workspace has the batch's scope.
 * It throws `model_truncated` to have the batch split, and `model_denied` or `budget_exceeded` to pause.
 */
export type Extractor = (workspace: Workspace, batch: Batch, signal?: AbortSignal) => Promise<Extraction>;
