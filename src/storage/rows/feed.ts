import type { FeedItemType } from '../../memory/records/feed.js';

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
