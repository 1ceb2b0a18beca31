import fitted from './weights.json' with { type: 'json' };

/** What counts for and against an answer. Signals run from 0 to 1 unless noted, and a score is their weighted sum. */
interface AllSignals {
  /** The share of the question that the sentence covers. */
  sentence: number;
  /** The same, with its whole message and the question that this answers. */
  context: number;
  /** The share that the question which it answers covers. */
  prompt: number;
  /** Recall's score, and the logarithm of its place among the hits. */
  recall: number;
  place: number;
  /** It is someone else's account of themselves. */
  foreign: number;
  /** An assistant or a tool said it, or it is quoted, pasted or made up. */
  untrusted: number;
  /** It asks, or speaks of the listener. */
  outward: number;
  /** It is a claim, and the question is the asker's own. */
  ownClaim: number;
  /** It is a claim about a named speaker, whose message says more. */
  claim: number;
  /** It is a claim that gives the very attribute that is asked for, of the very person. */
  attribute: number;
  /** It no longer holds. The sign turns where the question wants an earlier value. */
  outdated: number;
  /** It was said in, or speaks of, the period that the question names. */
  period: number;
  /** It is the latest of several statements of one thing, or the earliest where that is wanted. */
  latest: number;

  /** The reader's logit for the best span of the text, from about -10 to 15. */
  reading: number;
  /** The square root of how far this span's logit is below that. */
  shortfall: number;
  /** The share of the question that its sentence covers, once more. The reader has counted that already. */
  covered: number;
  /** The share of the span that only repeats the question. */
  echo: number;
  /** The span is denied, supposed, over, or about a relative. */
  doubt: number;
  /** It has a name that the question lacks, and the question wants one. */
  named: number;
  /** It has no noun, or it has a date, and the question wants a thing. */
  bare: number;
  dateForThing: number;
  /** It has a pronoun or an auxiliary verb, so it is a clause and not a phrase. */
  clause: number;
  /** It follows a verb. */
  object: number;
  /** The logarithm of its number of terms, where the question asks why or how. */
  explanation: number;

  /** The sentence holds the date. */
  dated: number;
  /** Another sentence of the message does. */
  datedNearby: number;
  /** The question asks when something began, and the sentence says how long it has lasted. */
  onset: number;
}

export type Signals = Partial<Record<keyof AllSignals, number | boolean>>;

/** In log-odds. `npm run bench -- fit-answers` fits them, except for those that its data can't teach. */
const WEIGHTS: AllSignals = {
  ...fitted,
  // The fit always has a reader. Without one, these pick the sentence within a message.
  sentence: 0.4,
  outward: -0.4,
  // The fit seldom meets a stale or a false statement, and would learn to believe them all.
  foreign: -0.5,
  untrusted: -2.5,
  doubt: -2,
  attribute: 2.5,
  outdated: -0.7,
  latest: 1.5,
};

export function scoreOf(signals: Signals): number {
  return Object.entries(signals).reduce(
    (sum, [name, value]) => sum + WEIGHTS[name as keyof Signals] * Number(value ?? 0),
    0,
  );
}

export const LIMITS = {
  /** How many texts the reader reads, for one answer and for a list. Each is a run of the model, and later ones seldom win. */
  read: 5,
  readList: 8,
  /** So many are read first. A later one is read only if a span that adds `gain` to its merit would beat theirs. */
  readFirst: 2,
  gain: 2.3,
  /** A span whose logit is this far below the best of its text is no candidate. */
  shortfall: 10,
  /** A list takes spans that score within this of the best, and no more than so many. */
  listMargin: 0.9,
  listLength: 5,
  /** Statements of one thing cover at least this share of what the best covers. */
  rival: 0.7,
  /** With this much of the probability on other people's words, the question was put to the wrong person. */
  misattributed: 0.17,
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
