import type { ErrorCode } from '../memory/errors.js';
import type { FeedItemType } from '../memory/records/feed.js';
import type { JobStatus } from '../memory/records/review.js';
import type {
  CandidateEvidenceRow,
  CandidateRow,
  CandidateTargetRow,
  ChangeRow,
  ConversationRow,
  EntityNameRow,
  EntityRow,
  EpisodeMetadataRow,
  EpisodeRow,
  ErasureMarkerRow,
  EvidenceRow,
  Flag,
  LinkRow,
  MemoryRow,
  MentionRow,
  PendingCandidateRow,
  PredicateRow,
  ProfileRow,
  ProminenceRow,
  ResolutionRow,
  ScopeRow,
  SignalRow,
  SubjectRow,
  SurfaceRow,
  TotalRow,
} from './ledger-rows.js';

export type * from './ledger-rows.js';

/**
 * The tables of the current format. Times are milliseconds since 1970, JSON is text and flags are integers,
 * so both databases hold the same rows.
 */
export interface Tables {
  sedimentFormats: { format: number };
  /** Erasures whose bytes may still be in the files. */
  pendingScrubs: { id: string };
  accessKeys: AccessKeyRow;

  subjects: SubjectRow;
  scopes: ScopeRow;
  conversations: ConversationRow;
  episodes: EpisodeRow;
  episodeMetadata: EpisodeMetadataRow;
  erasureMarkers: ErasureMarkerRow;

  candidates: CandidateRow;
  candidateEvidence: CandidateEvidenceRow;
  candidateTargets: CandidateTargetRow;
  pendingCandidates: PendingCandidateRow;
  resolutions: ResolutionRow;

  changes: ChangeRow;
  memories: MemoryRow;
  evidence: EvidenceRow;
  signals: SignalRow;
  links: LinkRow;
  prominence: ProminenceRow;
  totals: TotalRow;
  surfaces: SurfaceRow;
  profiles: ProfileRow;

  entities: EntityRow;
  entityNames: EntityNameRow;
  mentions: MentionRow;
  predicates: PredicateRow;

  feed: FeedRow;
  feedHead: FeedHeadRow;
  webhook: WebhookRow;

  work: WorkRow;
  pendingEpisodes: PendingEpisodeRow;
  batches: BatchRow;
  jobs: JobRow;
  upkeepMarks: UpkeepMarkRow;
  rereads: RereadRow;
  modelUsage: ModelUsageRow;

  /** A row for each segment. The name is format 1's. */
  searchShelves: SearchSegmentRow;
  searchBlocks: SearchBlockRow;
  searchItems: SearchItemRow;
  searchVectors: SearchVectorRow;
}

/** Whether a subject has work waiting, and who is doing it. */
export interface WorkRow {
  subject: string;
  dueAt: number | null;
  leaseToken: string | null;
  leaseUntil: number;
  /** Why the last turn stopped early. Only the code is kept, since a provider's message may quote users. */
  pausedBy: ErrorCode | null;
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

/** A fixed batch of candidates for an agent to decide. It holds ids, and none of users' text. */
export interface JobRow {
  subject: string;
  id: string;
  scope: string;
  /** Sediment's own tool loop, or an agent outside. */
  runner: 'host' | 'caller';
  status: JobStatus;
  /** JSON: the batch, in order. */
  candidateIds: string;
  /** A hash of the batch, by which a result finds its job. */
  batchKey: string;
  /** JSON: the sealed result. */
  result: string | null;
  createdAt: number;
  endedAt: number | null;
}

/** The change of a memory that a step of upkeep last looked at. Losing these costs only the work. */
export interface UpkeepMarkRow {
  subject: string;
  memoryId: string;
  step: string;
  changeId: string;
}

/** One subject's language-model calls in one UTC day. It holds counts, and none of their text. */
export interface ModelUsageRow {
  subject: string;
  /** YYYY-MM-DD */
  day: string;
  model: string;
  purpose: string;
  calls: number;
  failures: number;
  inputTokens: number;
  outputTokens: number;
}

/** Where an unfinished reread stopped, and which engine it was. */
export interface RereadRow {
  subject: string;
  engine: string;
  lastEpisodeId: string;
}

/** A key to the HTTP server. It may span subjects, so it belongs to none. */
export interface AccessKeyRow {
  id: string;
  /** SHA-256 of the secret, which is never stored. */
  hash: string;
  name: string | null;
  access: 'read' | 'write';
  /** JSON arrays. */
  subjects: string;
  prefixes: string;
  createdAt: number;
  revokedAt: number | null;
}

export interface FeedRow {
  subject: string;
  /** Rises within the subject, and stays near the time in microseconds. */
  ordinal: number;
  /** Its place in the whole store's feed, or 0 until a reader has given it one. */
  number: number;
  id: string;
  /** Null for an item that every scope sees. */
  scope: string | null;
  type: FeedItemType;
  memoryId: string | null;
  changeId: string | null;
  candidateId: string | null;
  recordedAt: number;
}

/** The store's one row. It outlives erased items, so that no number is given twice. */
export interface FeedHeadRow {
  id: 1;
  number: number;
}

/** The store's one row, from when a webhook is first set. */
export interface WebhookRow {
  id: 1;
  /** Everything up to here has been delivered. */
  cursor: string;
  leaseToken: string | null;
  leaseUntil: number;
}

type Kind = 'episode' | 'memory';

/** A subject has one segment of episodes and one of memories. */
export interface SearchSegmentRow {
  subject: string;
  kind: Kind;
  /** New when the segment is made, or made again. */
  generation: string;
  /** Rises when anything is removed. */
  removals: number;
  /** Rises with every write. */
  version: number;
}

export interface SearchBlockRow {
  subject: string;
  kind: Kind;
  number: number;
  /** The segment's version when this was written. */
  version: number;
  model: string;
  /** The model, once every text in the block has its vectors; until then empty. */
  completeFor: string;
  entries: string;
  postings: Buffer;
  signs: Buffer;
  owners: Buffer;
}

/** Which block holds an episode or a memory. */
export interface SearchItemRow {
  subject: string;
  id: string;
  kind: Kind;
  block: number;
}

export interface SearchVectorRow {
  subject: string;
  /** The text's id and the passage's number in it. */
  passage: string;
  id: string;
  model: string;
  spanStart: number;
  spanEnd: number;
  /** Each token's binary vector. Empty when the embedder gives none. */
  tokenSigns: Buffer;
  /** One signed byte a dimension. */
  vector: Buffer;
}
