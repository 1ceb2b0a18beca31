import type {
  Basis,
  EntityType,
  Kind,
  LinkType,
  Origin,
  Permanence,
  Producer,
  Role,
  SignalType,
  State,
} from '../memory/vocabulary.js';

/** A boolean, as both databases can hold it. */
export type Flag = 0 | 1;

export interface SubjectRow {
  subject: string;
  /** Keys the hashes of erased messages and of conversation names. */
  markerKey: string;
  /** Rises with every change to the subject's memories. */
  revision: number;
  createdAt: number;
}

/** Rises with every change to the scope's memories. A surface built from an older revision is stale. */
export interface ScopeRow {
  subject: string;
  scope: string;
  revision: number;
}

export interface ConversationRow {
  subject: string;
  /** A keyed hash, so that no name outlives its erased conversation. */
  key: string;
  length: number;
}

export interface EpisodeRow {
  subject: string;
  id: string;
  scope: string;
  /** Empty for messages that belong to no conversation. */
  conversation: string;
  position: number;
  externalId: string | null;
  role: Role;
  speaker: string | null;
  origin: Origin;
  text: string;
  /** The said time as ISO text, in the speaker's offset. */
  at: string | null;
  saidAt: number | null;
  /** 0 when the said time is merely the clock's. */
  timeStated: Flag;
  /** Personal facts in this episode go to the global scope. */
  sharePersonal: Flag;
  metadata: string;
  recordedAt: number;
  /** When an edit replaced it. */
  withdrawnAt: number | null;
}

/** One row per metadata entry, for filters. `value` is a hash. */
export interface EpisodeMetadataRow {
  subject: string;
  key: string;
  value: string;
  episodeId: string;
}

export interface ErasureMarkerRow {
  subject: string;
  marker: string;
}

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

export interface EntityRow {
  subject: string;
  id: string;
  name: string;
  type: EntityType;
  mergedInto: string | null;
}

/** Every name of an entity, its own too. */
export interface EntityNameRow {
  subject: string;
  /** The form in which names are compared. */
  key: string;
  entityId: string;
  name: string;
}

export interface MentionRow {
  subject: string;
  entityId: string;
  memoryId: string;
}

/** A predicate that a subject adds to the seeded ones. */
export interface PredicateRow {
  subject: string;
  name: string;
  /** JSON. */
  definition: string;
}
