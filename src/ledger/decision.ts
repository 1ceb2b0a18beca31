import type { Candidate } from '../memory/records/candidate.js';
import type { ChangeRef } from '../memory/records/memory.js';
import type { CloseAction, Kind, State } from '../memory/vocabulary.js';
import type { IndexedMemory } from '../storage/search/search-index.js';
import type { ResolutionRow } from '../storage/tables.js';

export interface ApplyDecision {
  kind: 'apply';
  target: { kind: 'create' } | { kind: 'revise'; memoryId: string; expectedChangeId: string };
  /** Omitted fields come from the candidate. If `state` is given, it must match the result of the intent. */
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
  /** A reviewer's own wording, which replaces the candidate's. The reviewer's message is its first evidence. */
  rewording?: Pick<Candidate, 'draft' | 'evidence' | 'follows'>;
}

/** How a candidate relates to existing memories. Sediment computes it, whichever decider is used. */
export interface Placement {
  /** Ids chosen in advance for the new memory and change, so that later candidates of a batch can refer to them. */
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
