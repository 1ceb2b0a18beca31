import type { Producer } from '../../memory/vocabulary.js';
import type { Flag } from './flag.js';

export interface CandidateRow {
  subject: string;
  id: string;
  scope: string;
  producer: Producer;
  /** JSON: the draft, proposal, follows, confirms and derivedFrom. */
  content: string;
  createdAt: number;
}

export interface CandidateEvidenceRow {
  subject: string;
  candidateId: string;
  ordinal: number;
  context: Flag;
  episodeId: string;
  spanStart: number;
  spanEnd: number;
  quote: string;
}

/** An index, for erasure, of the candidates that may hold a memory's words without being its evidence. */
export interface CandidateTargetRow {
  subject: string;
  candidateId: string;
  memoryId: string;
}

/** Candidates that have no resolution yet. */
export interface PendingCandidateRow {
  subject: string;
  candidateId: string;
  status: 'pending' | 'held' | 'stale';
  reason: string | null;
}

export interface ResolutionRow {
  subject: string;
  candidateId: string;
  requestId: string;
  requestHash: string;
  /** JSON: the receipt. */
  receipt: string;
  decider: 'policy' | 'agent' | 'person';
  createdAt: number;
}
