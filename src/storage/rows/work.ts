import type { ErrorCode } from '../../memory/errors.js';
import type { JobStatus } from '../../memory/records/review.js';
import type { Flag } from './flag.js';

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
