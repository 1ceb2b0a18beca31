/**
 * What counts for and against an answer, in log-odds. Signals run from 0 to 1 unless noted. The weights were chosen
 * on half of the LoCoMo conversations, LongMemEval's evidence and everyday questions, and checked on the other half.
 */
export const WEIGHTS = {
  /** The share of the question that the sentence covers. */
  sentence: 2,
  /** The same, with its whole message and the question that this answers. */
  context: 2,
  /** The share that the question which it answers covers. */
  prompt: 4,
  /** Recall's score. */
  recall: 13,
  /** The logarithm of how many terms it adds to the question's. Small talk adds few. */
  news: 0.8,
  /** It is someone else's account of themselves. */
  foreign: -3,
  /** An assistant or a tool said it, or it is quoted, pasted or made up. */
  untrusted: -4,
  /** It asks, or speaks of the listener. */
  outward: -1.5,
  /** It is a claim, and the question is the asker's own. */
  ownClaim: 1.5,
  /** It is a claim about a named speaker, whose message says more. */
  claim: -2,
  /** It is a claim that gives the very attribute that is asked for, of the very person. */
  attribute: 8,
  /** It no longer holds. The sign turns where the question wants an earlier value. */
  outdated: -2,
  /** It was said in, or speaks of, the period that the question names. */
  period: 3,
  /** It is the latest of several tellings, or the earliest where that is wanted. */
  latest: 3.5,

  /** The reader's logit, in tens. */
  reader: 6.5,
  /** The share of the span that only repeats the question. */
  echo: -2,
  /** The span is denied, supposed, over, or about a relative. */
  doubt: -6,
  /** It has a name, and the question wants one. */
  named: 2,
  /** It is the kind of thing that the question wants. */
  fit: 3,
  /** It has no noun, and the question wants a thing. */
  bare: -1,
  /** The logarithm of its number of terms. */
  length: 0.7,
  /** The same, where the question asks why or how. */
  explanation: 0.7,
  /** It stands in brackets. */
  aside: -0.5,

  /** The sentence holds the date. */
  dated: 3.5,
  /** Another sentence of the message does. */
  datedNearby: 1,
};

export type Signals = Partial<Record<keyof typeof WEIGHTS, number | boolean>>;

export function scoreOf(signals: Signals): number {
  return Object.entries(signals).reduce(
    (sum, [name, value]) => sum + WEIGHTS[name as keyof Signals] * Number(value ?? 0),
    0,
  );
}

export const LIMITS = {
  /** How many texts the reader reads, for one answer and for a list. Each costs about 30 ms. */
  read: 6,
  readList: 10,
  /** A list takes spans that score within this of the best, and no more than so many. */
  listMargin: 4,
  listLength: 4,
  /** Tellings of one thing cover at least this share of what the best covers. */
  rival: 0.7,
  /** Someone else's words match this much better than those of the person asked about. */
  misattributed: 0.03,
  /** A sentence that covers this much has every word of the question. */
  whole: 0.99,
  /** A yes or no needs this much of the question covered. */
  settled: 0.75,
  /** An answer that lacks the question's word for its kind needs this much fit. */
  fit: 0.24,
  /** One that shares no word with the question needs this much, and one that the reader is unsure of, this. */
  fitAlone: 0.38,
  fitUnsure: 0.45,
  /** The reader's signal from which on it counts as sure. */
  sure: 1.2,
  /** Of a question with this many terms, it is enough that this share is covered. */
  reworded: { terms: 4, covered: 0.4 },
  rewordedInDialogue: { terms: 3, covered: 0.2 },
  /** How much a span gains from agreeing with less likely ones. */
  temperature: 1.5,
};
