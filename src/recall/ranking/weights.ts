import fitted from './weights.json' with { type: 'json' };

/** What is known of how a message matches a query. Every signal runs from 0 to 1, and its score is their weighted sum. */
interface AllSignals {
  /** BM25 of the message. */
  keywords: number;
  /** The share of the question's word pairs that it has. */
  phrases: number;
  /** BM25 of it together with the turns around it. */
  nearbyKeywords: number;
  /** BM25 of its whole session. */
  sessionKeywords: number;
  /** How close its vector is to the question's. */
  meaning: number;
  /** The same for its closest clause. */
  clause: number;
  /** How well each word of the question is matched by some word of the message, synonyms included. */
  words: number;
  /** The same, where a word may also be matched in a nearby turn. */
  nearbyWords: number;
  /** The same, where a word may be matched in any shortlisted turn of its session. */
  sessionWords: number;
  /** How like the best few messages it is, in the ways that set them apart from the rest of the shortlist. */
  feedback: number;
  /** How far it departs from the two turns before it. News is told once, and then echoed. */
  novelty: number;
  /** It answers a question that matches. */
  answers: number;
  /** The reply to it matches. */
  reply: number;
  /** A memory that cites it matches. */
  memory: number;
  /** Its speaker, or the person whom a memory of it is about, is named in the question. */
  speaker: number;
  /** It calls something in the question by another name. This makes up for the word that it can't match. */
  alias: number;
  /** It was said in or soon after the period that the question names. */
  date: number;
  /** It has a time or a number, and the question asks for one. */
  answerType: number;
  /** A person said it, unless the question is about what the assistant said. */
  author: number;
  /** A person speaks of themselves in it. */
  firstPerson: number;
  /** A person gives a standing instruction or a preference in it. */
  instruction: number;
  /** It isn't a question to another person. A question to an assistant tells as much as a statement. */
  statement: number;
  /** The optional cross-encoder's verdict. */
  reranker: number;
}

export type Signal = keyof AllSignals;
export type Signals = Partial<AllSignals>;

/** `npm run bench -- fit-ranking` fits the weights, except for the two signals that its data never has. */
export const WEIGHTS: AllSignals = { ...fitted, alias: 1.2, reranker: 2.3 };

/** About what a perfect match gets, so that scores come out near the range from 0 to 1. */
const FULL_MARKS = 14;

/** What each signal adds to the score. */
export function contributions(signals: Signals): Record<string, number> {
  const entries = Object.entries(signals) as [Signal, number][];
  return Object.fromEntries(
    entries.map(([signal, value]) => [signal, (WEIGHTS[signal] * value) / FULL_MARKS]),
  );
}

export function scoreOf(signals: Signals): number {
  let sum = 0;
  for (const signal in signals) sum += WEIGHTS[signal as Signal] * (signals[signal as Signal] ?? 0);
  return sum / FULL_MARKS;
}
