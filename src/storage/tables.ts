import type {
  Basis,
  Kind,
  LinkType,
  Origin,
  Producer,
  Role,
  SignalType,
  State,
} from '../memory/vocabulary.js';
import type { AccessTables } from './migrations/format-1/access.js';
import type { EntityTables } from './migrations/format-1/entities.js';
import type { JobTables } from './migrations/format-1/jobs.js';
import type { SearchTables } from './migrations/format-1/search.js';
import type { UsageTables } from './migrations/format-1/usage.js';

// Times are milliseconds since 1970, JSON is text and flags are integers, so both databases hold the same rows.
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
  updatedAt: number;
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

export interface ErasureMarkerRow {
  subject: string;
  marker: string;
}

/** Whether a subject has work waiting, and who is doing it. */
export interface WorkRow {
  subject: string;
  dueAt: number | null;
  leaseToken: string | null;
  leaseUntil: number;
}

export interface PendingEpisodeRow {
  subject: string;
  episodeId: string;
  scope: string;
  tokens: number;
  /** Empty until a batch takes it. */
  batchId: string;
}

export interface BatchRow {
  subject: string;
  id: string;
  scope: string;
  attempts: number;
  retryAt: number;
  parked: Flag;
  lastError: string | null;
}

export interface Tables extends AccessTables, EntityTables, JobTables, SearchTables, UsageTables {
  sedimentFormats: { format: number };
  subjects: SubjectRow;
  scopes: ScopeRow;
  conversations: ConversationRow;
  episodes: EpisodeRow;
  episodeMetadata: EpisodeMetadataRow;
  candidates: CandidateRow;
  candidateEvidence: CandidateEvidenceRow;
  pendingCandidates: PendingCandidateRow;
  resolutions: ResolutionRow;
  changes: ChangeRow;
  memories: MemoryRow;
  evidence: EvidenceRow;
  signals: SignalRow;
  links: LinkRow;
  erasureMarkers: ErasureMarkerRow;
  work: WorkRow;
  pendingEpisodes: PendingEpisodeRow;
  batches: BatchRow;
}
