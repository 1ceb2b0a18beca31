import type { Binding } from './ledger/binding.js';
import type { Candidate } from './memory/records/candidate.js';
import type { FieldDefinition } from './memory/records/profile.js';
import type { deciders, doubtfulActions } from './memory/vocabulary.js';
import type { Encoders } from './models/encoder-interfaces.js';
import type { Engine } from './roles.js';

export type AcceptResult = 'apply' | 'hold' | 'discard';

export interface Settings {
  /** The language that a model writes memories in. */
  language?: string;
  /** Added to a model's extraction prompt. */
  instructions?: string;
  accept?: (candidate: Candidate) => AcceptResult | Promise<AcceptResult>;
  /** Who decides on candidates. `external` leaves them to an agent of yours; `person` holds every one for review. */
  decider: (typeof deciders)[number];
  /**
   * In the background, new messages are read once there are `messages` of them (50), or none has come for `quietMs`
   * (two minutes with a language model, and 0 without).
   */
  batch?: { messages?: number; quietMs?: number };
  /** What becomes of a model's item whose evidence stays in doubt. It is held for review, unless this is `apply`. */
  doubtful?: (typeof doubtfulActions)[number];
  /** Where this database's hooks keep their bookmarks. A store that only reads has none. */
  hookFolder?: string;
  /** `models` identifies the models that fill the fields. A cached profile is valid only for the same models. */
  profile?: { fields: FieldDefinition[]; models: string };
}

/** What a step works with: one subject's ledger, the models, and who is writing. */
export interface Workspace extends Binding {
  readonly encoders: Encoders;
  readonly engine: Engine;
  readonly settings: Settings;
  /** Whether the host set `scope`. If not, the scope is "global", and erasure covers the whole subject. */
  readonly namesScope: boolean;
  /** Other subjects that a search reads too, in the same scope. Nothing writes to them. */
  readonly alsoRead?: readonly string[];
  /** Whom "I" means in a user's message that names nobody. */
  readonly speaker?: string;
  readonly writer: 'person' | 'agent' | 'trusted_agent';
  /** Whether personal facts are stored in the global scope. */
  readonly sharePersonal: boolean;
}

/** For a step that must not cost a language-model call, or whose call has failed. */
export function withoutModel(workspace: Workspace): Workspace {
  const { local } = workspace.engine;
  return { ...workspace, engine: { ...local, local } };
}

/** One workspace for each subject that a search reads, beginning with its own. */
export function subjectsRead({ alsoRead = [], ...own }: Workspace): Workspace[] {
  return [...new Set([own.subject, ...alsoRead])].map((subject) => ({ ...own, subject }));
}

/** Whether memories are written in a language other than English, in which names may be inflected or transliterated. */
export function isTranslating(language: string | undefined): boolean {
  return language !== undefined && !/^(?:en(?:-|$)|english)/i.test(language);
}
