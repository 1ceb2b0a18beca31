/**
 * What each signal is worth. Every signal runs from 0 to 1, and a message's score is their weighted sum.
 * The weights were chosen on half of the benchmark conversations, and checked on the other half.
 */
export const WEIGHTS = {
  /** BM25 of the message. */
  keywords: 0.5,
  /** The share of the question's word pairs that it has. */
  phrases: 0.7,
  /** BM25 of it together with the turns around it. */
  nearbyKeywords: 0.3,
  /** BM25 of its whole sitting. */
  sittingKeywords: 0.9,
  /** How close its vector is to the question's. */
  meaning: 0.9,
  /** The same for the closest message in its sitting. */
  sittingMeaning: 0.6,
  /** How well each word of the question is matched by some word of the message, synonyms included. */
  words: 1.2,
  /** The same, where a word may also be matched in a nearby turn. */
  nearbyWords: 4.5,
  /** It answers a question that matches. */
  answers: 0.9,
  /** The reply to it matches. */
  reply: 0.3,
  /** A memory that cites it matches. */
  memory: 0.5,
  /** The share of the question's names that it has. */
  names: 0.1,
  /** Its speaker, or the person whom a memory of it is about, is named in the question. */
  speaker: 2.2,
  /** It was said in or soon after the period that the question names. */
  date: 3.2,
  /** It has a time or a number, and the question asks for one. */
  answerType: 1.2,
  /** A person said it, unless the question is about what the assistant said. */
  author: 2,
  /** A person speaks of themselves in it. */
  firstPerson: 0.6,
  /** It ends on a statement rather than a question. */
  statement: 0.2,
  /** The optional cross-encoder's verdict. */
  reranker: 4,
} as const;

export type Signal = keyof typeof WEIGHTS;
export type Signals = Partial<Record<Signal, number>>;

/** About what a perfect match gets, so that scores come out near the range from 0 to 1. */
const FULL_MARKS = 18;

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
