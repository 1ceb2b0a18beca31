import type * as access from './rows/access.js';
import type * as entities from './rows/entities.js';
import type * as feed from './rows/feed.js';
import type * as memories from './rows/memories.js';
import type * as search from './rows/search.js';
import type * as sources from './rows/sources.js';
import type * as staging from './rows/staging.js';
import type * as work from './rows/work.js';

export type * from './rows/access.js';
export type * from './rows/entities.js';
export type * from './rows/feed.js';
export type * from './rows/memories.js';
export type * from './rows/search.js';
export type * from './rows/sources.js';
export type * from './rows/staging.js';
export type * from './rows/work.js';

/**
 * The tables of the current format. Times are milliseconds since 1970, JSON is text and flags are integers,
 * so both databases hold the same rows.
 */
export interface Tables {
  sedimentFormats: { format: number };
  /** Erasures whose bytes may still be in the files. */
  pendingScrubs: { id: string };
  accessKeys: access.AccessKeyRow;

  subjects: sources.SubjectRow;
  scopes: sources.ScopeRow;
  conversations: sources.ConversationRow;
  episodes: sources.EpisodeRow;
  episodeMetadata: sources.EpisodeMetadataRow;
  erasureMarkers: sources.ErasureMarkerRow;

  candidates: staging.CandidateRow;
  candidateEvidence: staging.CandidateEvidenceRow;
  candidateTargets: staging.CandidateTargetRow;
  pendingCandidates: staging.PendingCandidateRow;
  resolutions: staging.ResolutionRow;

  changes: memories.ChangeRow;
  memories: memories.MemoryRow;
  evidence: memories.EvidenceRow;
  signals: memories.SignalRow;
  links: memories.LinkRow;
  prominence: memories.ProminenceRow;
  totals: memories.TotalRow;
  surfaces: memories.SurfaceRow;
  profiles: memories.ProfileRow;

  entities: entities.EntityRow;
  entityNames: entities.EntityNameRow;
  mentions: entities.MentionRow;
  predicates: entities.PredicateRow;

  feed: feed.FeedRow;
  feedHead: feed.FeedHeadRow;
  webhook: feed.WebhookRow;

  work: work.WorkRow;
  pendingEpisodes: work.PendingEpisodeRow;
  batches: work.BatchRow;
  jobs: work.JobRow;
  upkeepMarks: work.UpkeepMarkRow;
  rereads: work.RereadRow;
  modelUsage: work.ModelUsageRow;

  searchShelves: search.SearchShelfRow;
  searchBlocks: search.SearchBlockRow;
  searchItems: search.SearchItemRow;
  searchVectors: search.SearchVectorRow;
}
