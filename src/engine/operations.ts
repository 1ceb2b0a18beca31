import type { ZodType } from 'zod';
import type { Draft, Mention } from '../memory/records/statement.js';
import type { Kind, Origin, Precision } from '../memory/vocabulary.js';

/** A text under a short handle such as `f1`. Outputs refer to it by that handle. */
export interface Item {
  id: string;
  text: string;
  /** When it happened or was said, as an ISO date or time. */
  date?: string;
  /** Who said it, when the text is a message rather than a claim. */
  speaker?: string;
  /** The structure behind the text, where the host has it. Engines must also work without. */
  statement?: Draft;
  /** The item that replaced this one, or null if it still holds, where the host knows. */
  supersededBy?: string | null;
}

/** Two claims in the order in which they were said. */
export interface Pair {
  earlier: Item;
  later: Item;
}

/** Something to answer from: a claim, or a message when it has a `speaker`. */
export interface AnswerSource extends Item {
  /** Defaults to `human`. */
  origin?: Origin;
  /** It held once, and no longer does. */
  outdated?: boolean;
  /** The message before it, which may say what it is about. */
  repliesTo?: string;
  /** The claim that it replaced, which may say what it is a new value of. */
  replaces?: string;
  /** How well it matched the question, where the best is 1. */
  score?: number;
  /** The handles of the claims that it conflicts with. */
  disputes?: string[];
}

export interface Turn {
  speaker: string;
  text: string;
  /** Defaults to `human`. */
  origin?: Origin;
  /** When it was said, with its offset. */
  at?: string;
  /** Shown only to make sense of later turns; yields no memory. */
  contextOnly?: boolean;
}

export interface ExtractedMemory {
  content: string;
  summary: string;
  type: 'episodic' | 'semantic';
  /** Where the words are, when the engine knows. The first source holds the statement itself. */
  sources?: { turn: number; start: number; end: number }[];
  /** The kind, entity, predicate and so on, if the engine found them while extracting. */
  statement?: Draft;
}

/** Inputs and outputs of the nine operations. Output keys are those of the task card. */
export interface OperationTypes {
  classify: {
    input: { text: string };
    output: {
      type: 'episodic' | 'semantic';
      importance: number;
      tags: string[];
      concepts: string[];
      emotional_valence: number;
    };
  };
  extract: {
    input: { turns: Turn[] };
    output: { memories: ExtractedMemory[]; notices?: string[] };
  };
  entities: {
    input: { text: string };
    output: { entities: Mention[]; relations: { head: string; type: string; tail: string }[] };
  };
  temporal: {
    input: { today: string; event: Item; known: Item[] };
    output: {
      event_date: string | null;
      precision: Precision | null;
      links: { type: 'happens_before' | 'happens_after'; target: string }[];
    };
  };
  consolidate: {
    input: { memories: Item[] };
    output: { insights: { content: string; evidence: string[] }[] };
  };
  compact: {
    input: { memories: Item[] };
    output: {
      summary: string;
      preserved_entities: string[];
      date_range: { start: string | null; end: string | null };
    };
  };
  reconcile: {
    /** Unless their dates say otherwise, `b` was said after `a`. */
    input: { a: Item; b: Item };
    output: {
      verdict: 'contradicts' | 'supersedes' | 'duplicate' | 'consistent';
      resolution: string;
      weaker_id: string | null;
      confidence: number;
    };
  };
  query: {
    input: { today: string; question: string };
    output: {
      expanded_queries: string[];
      temporal_constraints: { after: string | null; before: string | null };
      type_filters: Kind[];
      entities: string[];
      intent: 'lookup' | 'temporal_lookup';
    };
  };
  answer: {
    /** `memories` come best first. `asker` is whom "I" means in the question, and `today` is when it is asked. */
    input: { question: string; memories: AnswerSource[]; asker?: string; today?: string };
    output: {
      rationale: string;
      answer: string;
      citations: string[];
      confidence: number;
      abstain: boolean;
      notices?: string[];
    };
  };
}

export const operationNames = [
  'classify',
  'extract',
  'entities',
  'temporal',
  'consolidate',
  'compact',
  'reconcile',
  'query',
  'answer',
] as const satisfies (keyof OperationTypes)[];

export type OperationName = keyof OperationTypes;
export type InputOf<Name extends OperationName> = OperationTypes[Name]['input'];
export type OutputOf<Name extends OperationName> = OperationTypes[Name]['output'];

export type Operations = {
  [Name in OperationName]: (
    input: InputOf<Name>,
    options?: { signal?: AbortSignal },
  ) => Promise<OutputOf<Name>>;
};

export interface ResearchInput extends InputOf<'answer'> {
  /** The searches that have been run so far, other than the question itself. */
  searched: string[];
  /** How many more searches the model may ask for in this round. */
  mostSearches: number;
  /** The shape of `value`. */
  schema?: ZodType;
}

export interface ResearchReply extends OutputOf<'answer'> {
  /** What to look up before the answer is final. */
  searches: string[];
  value?: unknown;
}

/** What every engine replies when the memories don't settle a question. */
export function abstention(rationale: string): OutputOf<'answer'> {
  const answer = 'I do not have enough information to answer that.';
  return { rationale, answer, citations: [], confidence: 0, abstain: true };
}
