/**
 * What each signal is worth. Every signal runs from 0 to 1, and a message's score is their weighted sum.
 * The weights were chosen on half of the benchmark conversations, and checked on the other half.
 */
export const WEIGHTS = {
  /** BM25 of the message. */
  keywords: 0.2,
  /** The share of the question's word pairs that it has. */
  phrases: 0.9,
  /** BM25 of it together with the turns around it. */
  nearbyKeywords: 0.5,
  /** BM25 of its whole sitting. */
  sittingKeywords: 1.6,
  /** How close its vector is to the question's. */
  meaning: 0.6,
  /** The same for the closest message in its sitting. */
  sittingMeaning: 1.3,
  /** How well each word of the question is matched by some word of the message, synonyms included. */
  words: 1.3,
  /** The same, where a word may also be matched in a nearby turn. */
  nearbyWords: 4,
  /** How like the best few messages it is, in the ways that set them apart from the rest of the shortlist. */
  kinship: 1.6,
  /** How far it departs from the two turns before it. News is told once, and then echoed. */
  novelty: 1.9,
  /** It answers a question that matches. */
  answers: 1.4,
  /** The reply to it matches. */
  reply: 0.4,
  /** A memory that cites it matches. */
  memory: 1,
  /** Its speaker, or the person whom a memory of it is about, is named in the question. */
  speaker: 2.9,
  /** It calls something in the question by another name. This makes up for the word that it can't match. */
  alias: 2,
  /** It was said in or soon after the period that the question names. */
  date: 3.3,
  /** It has a time, a number or a name, and the question asks for one. */
  answerType: 2,
  /** A person said it, unless the question is about what the assistant said. */
  author: 2.7,
  /** A person speaks of themselves in it. */
  firstPerson: 0.4,
  /** A person gives a standing instruction or a preference in it. */
  instruction: 1.8,
  /** It isn't a question to another person. A question to an assistant tells as much as a statement. */
  statement: 0.7,
  /** The optional cross-encoder's verdict. */
  reranker: 4,
} as const;

export type Signal = keyof typeof WEIGHTS;
export type Signals = Partial<Record<Signal, number>>;

/** About what a perfect match gets, so that scores come out near the range from 0 to 1. */
const FULL_MARKS = 22;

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
