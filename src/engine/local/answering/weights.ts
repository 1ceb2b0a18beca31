/**
 * What counts for and against an answer, in log-odds. Signals run from 0 to 1 unless noted. The weights were chosen
 * on half of the LoCoMo conversations, LongMemEval's evidence and everyday questions, and checked on the other half.
 */
export const WEIGHTS = {
  /** The share of the question that the sentence covers. */
  sentence: 1.5,
  /** The same, with its whole message and the question that this answers. */
  context: 3.5,
  /** The share that the question which it answers covers. */
  prompt: 3.5,
  /** Recall's score. */
  recall: 14,
  /** The logarithm of how many terms it adds to the question's. Small talk adds few. */
  news: 0.5,
  /** It is someone else's account of themselves. */
  foreign: -3,
  /** An assistant or a tool said it, or it is quoted, pasted or made up. */
  untrusted: -4,
  /** It asks, or speaks of the listener. */
  outward: -1.5,
  /** It is a claim, and the question is the asker's own. */
  ownClaim: 1.5,
  /** It is a claim about a named speaker, whose message says more. */
  claim: -1.5,
  /** It is a claim that gives the very attribute that is asked for, of the very person. */
  attribute: 8,
  /** It no longer holds. The sign turns where the question wants an earlier value. */
  outdated: -2,
  /** It was said in, or speaks of, the period that the question names. */
  period: 3,
  /** It is the latest of several statements of one thing, or the earliest where that is wanted. */
  latest: 3.5,

  /** The reader's logit for the best span of the text, from about -10 to 15. */
  reading: 0.6,
  /** How far this span's logit is below that. */
  shortfall: -0.95,
  /** The share of the span that only repeats the question. */
  echo: -2.5,
  /** The span is denied, supposed, over, or about a relative. */
  doubt: -6,
  /** It has a name, and the question wants one. */
  named: 2.5,
  /** It has no noun, and the question wants a thing. */
  bare: -2,
  /** It stops inside a compound noun, and the question asks for no kind of that noun. */
  partial: -6,
  /** The logarithm of its number of terms. The sign turns for an item of a list. */
  length: 1.1,
  /** The same, where the question asks why or how. */
  explanation: 2.5,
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
  /** How many texts the reader reads, for one answer and for a list. Each is a run of the model, and later ones seldom win. */
  read: 4,
  readList: 7,
  /** A list takes spans that score within this of the best, and no more than so many. */
  listMargin: 4,
  listLength: 4,
  /** Statements of one thing cover at least this share of what the best covers. */
  rival: 0.7,
  /** The words of the person asked about must match this much better than anyone else's. */
  ownLead: 0.03,
  /** A sentence that covers this much has every word of the question. */
  whole: 0.99,
  /** A yes or no, or a span that the reader doubts, needs this much of the question covered. */
  settled: 0.75,
  /** Logits of the reader: it is sure of an answer, doubts that there is one, or is sure that there is none. */
  sure: 10,
  unsure: 4,
  denied: -4,
  /** Of a question with this many terms, it is enough that this share is covered. */
  reworded: { terms: 4, covered: 0.4 },
  rewordedInDialogue: { terms: 3, covered: 0.2 },
};
