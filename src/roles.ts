import type {
  AnswerSource,
  InputOf,
  Item,
  OutputOf,
  Pair,
  ResearchInput,
  ResearchReply,
  Turn,
} from './engine/operations.js';
import type { NewCandidate } from './memory/records/candidate.js';
import type { Episode } from './memory/records/episode.js';
import type { Memory } from './memory/records/memory.js';
import type { Registry } from './memory/records/predicate.js';
import type { Draft } from './memory/records/statement.js';
import type { Point } from './memory/records/surface.js';
import type { LongRunning } from './memory/reports/progress.js';
import type { Comparison } from './memory/rules/comparison.js';
import type { LanguageModel } from './models/language/language-model.js';
import type { Workspace } from './workspace.js';

export type {
  AnswerSource,
  ExtractedMemory,
  Item,
  Operations,
  OutputOf,
  Pair,
  ResearchReply,
  Turn,
} from './engine/operations.js';
export { abstention } from './engine/operations.js';

/**
 * Everything that the pipeline asks of an engine. `store/compose-engine.ts` fills each role from the local models, a
 * language model or a task card, and no step knows which.
 */
export interface Engine {
  /** `local`, or the model's name. */
  readonly name: string;
  /** How many tokens of episodes `extract` reads at once. */
  readonly batchTokens: number;
  /** How many memories on the same topic `generalise` can make use of, beside the values of one attribute. */
  readonly relatedMemories: number;
  /** Its calls count against the budget. */
  readonly isMetered: boolean;
  extract: Extractor;
  /** Judges how the claims of each pair relate. The pairs that are most likely to be related come first. */
  compare(pairs: Pair[], options?: LongRunning): Promise<Comparison[]>;
  /** One call to `compare` costs about the same for the pairs of a whole batch as for one candidate's. */
  readonly comparesInBulk?: boolean;
  /** Reads a question's dates, names and kind. */
  parseQuery(input: InputOf<'query'>, options?: LongRunning): Promise<OutputOf<'query'>>;
  answer(input: InputOf<'answer'>, options?: LongRunning): Promise<OutputOf<'answer'>>;
  /** Answers as `answer` does, but may ask for more searches first, and can fill a schema. */
  research?(input: ResearchInput, options?: LongRunning): Promise<ResearchReply>;
  fillField: FieldFiller;
  /** Draws insights from a cluster of memories. */
  generalise(memories: Item[], options?: LongRunning): Promise<OutputOf<'consolidate'>['insights']>;
  /** Summarises events, given oldest first, as one claim that keeps their dates and these names. */
  summarise(
    events: Item[],
    names: string[],
    options?: LongRunning,
  ): Promise<{ summary: string; notices: string[] }>;
  /** Writes a surface from memories, the most important first. `earlier` is the last one, if they are unchanged. */
  writeSurface(memories: Memory[], earlier: Point[] | undefined, options?: LongRunning): Promise<Point[]>;
  /** Extracts from an explicit write again, if this engine can do better than the local one. */
  readonly refine?: Extractor;
  /** Asks whether each claim's evidence supports it. An answer is undefined if the model fails or proves unreliable. */
  verify?(claims: ClaimInDoubt[], options?: LongRunning): Promise<(Verification | undefined)[]>;
  /** The model that runs the tool loop when the decider is an agent. */
  readonly agent?: LanguageModel;
  /** The local engine, for steps that must make no model call, and as a fallback when a call fails. */
  readonly local: LocalEngine;
}

export interface LocalEngine extends Omit<Engine, 'local'> {
  /** Extracts from some turns with the selector, as a second opinion on a model's claims. */
  read(turns: Turn[], options?: LongRunning): Promise<OutputOf<'extract'>>;
  /** Finds the kind, entities and predicate of explicit statements. Undefined for one that is not English prose. */
  describe(statements: Turn[], registry: Registry, options?: LongRunning): Promise<(Draft | undefined)[]>;
  /** Whether each message supports its claim. Undefined in plain mode. */
  support(
    claims: { said: string; claim: string; speaker?: string }[],
    options?: LongRunning,
  ): Promise<{ likelihood: number; isSupported: boolean }[] | undefined>;
  /** Orders an event among dated ones. */
  order(input: InputOf<'temporal'>, options?: LongRunning): Promise<OutputOf<'temporal'>>;
}

export interface ClaimInDoubt {
  claim: string;
  /** Its evidence, in the order in which it was said. */
  said: { speaker: string; at: string | null; text: string }[];
  /** The stored claim that it would change. */
  known?: string;
}

export type Verification = 'supported' | 'unsupported' | 'unclear';

/** Episodes of one scope that are read together. */
export interface Batch {
  /** In the order of their arrival, perhaps from several conversations. */
  episodes: Episode[];
  /** The turns just before them in their conversations, which were read in an earlier batch. */
  context: Episode[];
  /** The episodes were extracted before, so the memories made from them must not be shown as known facts. */
  isReread?: boolean;
}

export interface Extraction {
  /** In the order in which they were said. */
  candidates: NewCandidate[];
  /** Items that failed a check, with the episodes that they cite. */
  rejected: { reason: string; episodeIds?: string[] }[];
  notices: string[];
  /** The ids of episodes that the engine could not read in full. They may hold facts that it did not report. */
  unread?: string[];
}

/**
 * Reads a batch and proposes candidates; it writes none. The workspace has the batch's scope.
 * It throws `model_truncated` to have the batch split, and `model_denied` or `budget_exceeded` to pause.
 */
export type Extractor = (workspace: Workspace, batch: Batch, options?: LongRunning) => Promise<Extraction>;

export interface FieldRequest {
  description: string;
  /** The description as a question that the person asks. */
  question: string;
  many: boolean;
  /** Whom "the user" and "I" mean. */
  person: string;
  today: string;
  /** Current claims, best first. */
  memories: AnswerSource[];
}

/** Reads the values of a profile's field from some memories, and cites them by handle. It returns none when unsure. */
export type FieldFiller = (
  request: FieldRequest,
  options?: LongRunning,
) => Promise<{ values: { value: string; citations: string[] }[]; notices: string[] }>;
