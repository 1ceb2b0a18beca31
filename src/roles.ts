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
  /** The pairs come likeliest first. */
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
  /** Folds events, oldest first, into one claim that keeps their dates and these names. */
  summarise(
    events: Item[],
    names: string[],
    options?: LongRunning,
  ): Promise<{ summary: string; notices: string[] }>;
  /** Writes a surface from memories, weightiest first. `earlier` is one that was written from the same ones. */
  writeSurface(memories: Memory[], earlier: Point[] | undefined, options?: LongRunning): Promise<Point[]>;
  /** A second reading of deliberate words, if the engine can better the local one. */
  readonly refine?: Extractor;
  /** Asks whether some words bear out each claim. There is no answer if the model fails, or shows that it can't tell. */
  verify?(claims: ClaimInDoubt[], options?: LongRunning): Promise<(Verification | undefined)[]>;
  /** The model that runs the tool loop when the decider is an agent. */
  readonly agent?: LanguageModel;
  /** For steps that must cost no call, and for when a call has failed. */
  readonly local: LocalEngine;
}

export interface LocalEngine extends Omit<Engine, 'local'> {
  /** What the selector keeps of some turns, as a second opinion on a model's claims. */
  read(turns: Turn[], options?: LongRunning): Promise<OutputOf<'extract'>>;
  /** The structure of statements that are kept whatever they say. Nothing for one that is not English prose. */
  describe(statements: Turn[], registry: Registry, options?: LongRunning): Promise<(Draft | undefined)[]>;
  /** Whether each message supports its claim. Nothing in plain mode. */
  support(
    claims: { said: string; claim: string; speaker?: string }[],
    options?: LongRunning,
  ): Promise<{ likelihood: number; isSupported: boolean }[] | undefined>;
  /** Orders an event among dated ones. */
  order(input: InputOf<'temporal'>, options?: LongRunning): Promise<OutputOf<'temporal'>>;
}

export interface ClaimInDoubt {
  claim: string;
  /** The words that it rests on, in the order in which they were said. */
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
  /** They were read before, so the memories made from them must not pass for known facts. */
  isReread?: boolean;
}

export interface Extraction {
  /** In the order in which they were said. */
  candidates: NewCandidate[];
  /** Items that failed a check, with the episodes that they cite. */
  rejected: { reason: string; episodeIds?: string[] }[];
  notices: string[];
  /** The ids of episodes that the engine could not read in full, so that its silence about them means nothing. */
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

/** Reads the values of a profile's field from some memories, and cites them by handle. It gives none when unsure. */
export type FieldFiller = (
  request: FieldRequest,
  options?: LongRunning,
) => Promise<{ values: { value: string; citations: string[] }[]; notices: string[] }>;
