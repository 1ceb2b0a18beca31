import type { Origin, Role } from '../../memory/vocabulary.js';
import type { Flag } from './flag.js';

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
