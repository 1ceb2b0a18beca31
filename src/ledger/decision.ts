import type { Candidate } from '../memory/records/candidate.js';
import type { ChangeRef } from '../memory/records/memory.js';
import type { CloseAction, Kind, State } from '../memory/vocabulary.js';
import type { IndexedMemory } from '../storage/search/search-index.js';
import type { ResolutionRow } from '../storage/tables.js';

export interface ApplyDecision {
  kind: 'apply';
  target: { kind: 'create' } | { kind: 'revise'; memoryId: string; expectedChangeId: string };
  /** What is left out comes from the candidate. A given `state` must be the one that the intent leads to. */
  memory: {
    changeReason: string;
    kind?: Kind;
    state?: State;
    claim?: string;
    body?: string;
    whyUseful?: string;
    derivedFrom?: ChangeRef[];
  };
}

export interface CloseDecision {
  kind: 'close';
  action: CloseAction;
  affected?: ChangeRef[];
}

export type Decision = ApplyDecision | CloseDecision;

export interface DecisionRequest {
  /** The same id with the same input gives the stored receipt; with other input it conflicts. */
  requestId: string;
  candidateId: string;
  decider: ResolutionRow['decider'];
  reason: string;
  decision: Decision;
  /** The claim may be in another language than its evidence, so its names can't be checked. */
  translated?: boolean;
  /** A person's own wording, which stands in for the candidate's. Their message leads its evidence. */
  rewording?: Pick<Candidate, 'draft' | 'evidence' | 'follows'>;
}

/** How a candidate relates to what is remembered. The host works it out, whoever decides. */
export interface Placement {
  /** The ids for a new memory and a new change, where later candidates of a batch may refer to them. */
  ids?: ChangeRef;
  /** A memory that says the same. */
  repeats?: ChangeRef;
  /** A retracted memory that said the same. */
  restates?: ChangeRef;
  /** Other values of the same attribute, earlier or later. */
  supersedes: string[];
  contradicts: string[];
  embedded?: IndexedMemory['embedded'];
}

/** The decision that applies a candidate as it stands. */
export function proposedDecision({ proposal }: Candidate, changeReason: string): ApplyDecision {
  if (!proposal) return { kind: 'apply', target: { kind: 'create' }, memory: { changeReason } };
  const { memoryId, expectedChangeId } = proposal;
  return {
    kind: 'apply',
    target: { kind: 'revise', memoryId, expectedChangeId },
    memory: { changeReason: proposal.changeReason },
  };
}
