import type { Basis, Kind, LinkType, Permanence, SignalType, State } from '../../memory/vocabulary.js';
import type { Flag } from './flag.js';

export interface ChangeRow {
  subject: string;
  id: string;
  memoryId: string;
  /** 1 for a memory's first change. */
  number: number;
  /** The number of the change from which on evidence supports this one. A correction starts afresh. */
  groundedFrom: number;
  state: State;
  /** JSON: the statement. */
  statement: string;
  changeReason: string;
  candidateId: string | null;
  basis: Basis;
  /** JSON: exact changes. */
  derivedFrom: string;
  recordedAt: number;
}

/** A memory's id and scope, and an index over its head change and series that can be rebuilt. */
export interface MemoryRow {
  subject: string;
  id: string;
  scope: string;
  changeId: string;
  kind: Kind;
  state: State;
  /** A hash of the normalised claim. */
  claimKey: string;
  /** A hash of the entity and predicate. */
  attributeKey: string | null;
  /** The memory is current while the clock is before this. */
  currentUntil: number;
  /** When it was last said to hold, or else when it was recorded. */
  latestAt: number;
  /** It has a rival that it can't be ordered against. Whether that rival is current is checked on reading. */
  disputed: Flag;
  stale: Flag;
  /** When it was first recorded. */
  knownFrom: number;
  /** It held at no earlier time. */
  heldFrom: number;
  /** Its place on the timeline, if it has one. */
  timelineAt: number | null;
  /** Set by every change to the row, and cleared once no step of upkeep has work left on the memory. */
  awaitsUpkeep: Flag;
}

export interface EvidenceRow {
  subject: string;
  memoryId: string;
  /** The memory's head when this was added. */
  changeNumber: number;
  episodeId: string;
  spanStart: number;
  spanEnd: number;
  quote: string;
  candidateId: string;
  /** Only words that `state` a value place it in time; those that `amend` history or give `context` don't. */
  role: 'state' | 'amend' | 'context';
  /** The period that the words name, if they name one. */
  validStart: number | null;
  validEnd: number | null;
  recordedAt: number;
}

export interface SignalRow {
  subject: string;
  memoryId: string;
  id: string;
  type: SignalType;
  recordedAt: number;
}

/** `supersedes`, `contradicts` and `distinct` are stored in both directions. */
export interface LinkRow {
  subject: string;
  fromId: string;
  type: LinkType;
  toId: string;
  recordedAt: number;
}

/** An index over current memories, which can be rebuilt. */
export interface ProminenceRow {
  subject: string;
  memoryId: string;
  scope: string;
  permanence: Permanence;
  rank: number;
}

/** A running count, which can be rebuilt. */
export interface TotalRow {
  subject: string;
  /** `episodes` for those that stand, `memories`, or an entity's id for the memories that mention it. */
  counted: string;
  scope: string;
  total: number;
  /** Those that are current, with no end announced. */
  lasting: number;
}

/** A scope's last surface, and the last failure to build one. Each names the scope's revision at the time. */
export interface SurfaceRow {
  subject: string;
  scope: string;
  revision: number | null;
  language: string | null;
  /** A hash of what the points were written from. */
  sourcesKey: string | null;
  /** JSON: the points. */
  points: string | null;
  builtAt: number | null;
  failedRevision: number | null;
  failureId: string | null;
  failure: string | null;
}

/** A profile as it was last filled, for readers of one scope. */
export interface ProfileRow {
  subject: string;
  scope: string;
  /** Whom "the user" means in it. */
  person: string;
  /** The latest revision of the scopes in view at the time. */
  revision: number;
  expiresAt: number;
  /** JSON: the fields and the notices. */
  content: string;
}
