export type { ExportOptions, ExportReport, ImportOptions, ImportReport } from './formats/schemas.js';
export type { ImportInput } from './formats/sources/inputs.js';
export { type ErrorCode, SedimentError } from './memory/errors.js';
export type { Candidate, Outcome } from './memory/records/candidate.js';
export type { Entity, EntityDetails } from './memory/records/entity.js';
export type { DocumentSummary, Episode, Message, Metadata } from './memory/records/episode.js';
export type { FeedItem } from './memory/records/feed.js';
export type { Where } from './memory/records/filters.js';
export type { Evidence, Memory, Page, TimelineEntry } from './memory/records/memory.js';
export type { Predicate, PredicateDefinition } from './memory/records/predicate.js';
export type { Profile, ProfileDefinition } from './memory/records/profile.js';
export type { Job, ReviewDecision, ReviewItem } from './memory/records/review.js';
export type { Surface } from './memory/records/surface.js';
export type {
  DeleteSubjectOptions,
  DeletionReport,
  EraseReport,
  EraseSelector,
} from './memory/reports/erasure.js';
export type { Progress } from './memory/reports/progress.js';
export type {
  ConsolidationReport,
  Diagnosis,
  RereadReport,
  Status,
  UpkeepReport,
} from './memory/reports/status.js';
export type { Embedder, Embedding } from './models/encoder-interfaces.js';
export type { Usage } from './models/usage.js';
export type { AskOptions, AskResult } from './recall/ask/ask-schemas.js';
export type {
  ContextOptions,
  ContextResult,
  Hit,
  RecallOptions,
  RecallResult,
} from './recall/recall-schemas.js';
export type { ListOptions } from './store/methods/reading.js';
export type { ExtractionPrompt } from './store/methods/transfer.js';
export { openStore, type Store } from './store/open-store.js';
export type { SubjectOptions } from './store/schemas.js';
export type { StoreOptions } from './store/store-options.js';
export type { SubjectMemory } from './store/subject-memory.js';
