import { NONE } from '../storage/search/segment.js';
import { otherSpellings } from '../storage/search/words.js';
import type { IndexView } from './view.js';

/** BM25's constants. Messages are short, so a repeated word and a longer text both count for less than usual. */
const SATURATION = 0.9;
const LENGTH_EFFECT = 0.4;

/** The weight of a word in a turn that is one place away, and two places away. */
const NEARBY = { adjacent: 0.7, next: 0.4 };

/** What another spelling of a word counts for. It is less, because it may be a different word. */
const OTHER_SPELLING = 0.5;

/** Where a term occurs. `frequencies` are its counts, adjusted for the length of each text. */
export interface Occurrences {
  term: string;
  indexes: number[];
  frequencies: number[];
}

export function occurrencesOf({ segment, visible, meanLength }: IndexView, term: string): Occurrences {
  const respelled = new Map<number, number>();
  for (const spelling of otherSpellings(term))
    segment.forEachMatch(spelling, (index, count) => respelled.set(index, count * OTHER_SPELLING));

  const { lengths } = segment.columns;
  const found: Occurrences = { term, indexes: [], frequencies: [] };
  const add = (index: number, count: number): void => {
    if (!visible[index]) return;
    const length = lengths[index] as number;
    found.indexes.push(index);
    found.frequencies.push(count / (1 - LENGTH_EFFECT + (LENGTH_EFFECT * length) / meanLength));
  };
  segment.forEachMatch(term, (index, count) => {
    if (respelled.size > 0) respelled.delete(index);
    add(index, count);
  });
  for (const [index, count] of respelled) add(index, count);
  return found;
}

/** Inverse document frequency, from the texts of the subjects that are searched, and no others. */
export function inverseFrequency(matching: number, total: number): number {
  return Math.log(1 + (total - matching + 0.5) / (matching + 0.5));
}

function saturate(frequency: number): number {
  return frequency / (frequency + SATURATION);
}

export type IdfByTerm = ReadonlyMap<string, number>;

/** Each text's BM25 score, and the share of the query's IDF that it covers. */
export function scoreTexts(
  view: IndexView,
  terms: Occurrences[],
  idfByTerm: IdfByTerm,
): { bm25: Float32Array; coverage: Float32Array } {
  const bm25 = view.arrays.floats(view.visible.length);
  const coverage = view.arrays.floats(view.visible.length);
  const whole = terms.reduce((sum, { term }) => sum + (idfByTerm.get(term) ?? 0), 0);
  for (const { term, indexes, frequencies } of terms) {
    const weight = idfByTerm.get(term) ?? 0;
    for (let at = 0; at < indexes.length; at++) {
      const index = indexes[at] as number;
      bm25[index] = (bm25[index] as number) + weight * saturate(frequencies[at] as number);
      coverage[index] = (coverage[index] as number) + weight / whole;
    }
  }
  return { bm25, coverage };
}

/** BM25 of each turn together with the two before and the two after it. */
export function scoreWindows(
  { segment, visible, arrays }: IndexView,
  terms: Occurrences[],
  idfByTerm: IdfByTerm,
): Float32Array {
  const scorer = new GroupScorer(arrays, visible.length);
  const { previous, next } = segment.order;
  const spread = (links: number[], index: number, frequency: number): void => {
    const adjacent = links[index] as number;
    if (adjacent === NONE || !visible[adjacent]) return;
    scorer.add(adjacent, frequency * NEARBY.adjacent);
    const further = links[adjacent] as number;
    if (further !== NONE && visible[further]) scorer.add(further, frequency * NEARBY.next);
  };
  for (const { term, indexes, frequencies } of terms) {
    for (let at = 0; at < indexes.length; at++) {
      const index = indexes[at] as number;
      const frequency = frequencies[at] as number;
      scorer.add(index, frequency);
      spread(previous, index, frequency);
      spread(next, index, frequency);
    }
    scorer.score(idfByTerm.get(term) ?? 0);
  }
  return scorer.scores;
}

/** BM25 of each session as one text: for each subject, by the session's number. All have the same terms. */
export function scoreSessions(subjects: { view: IndexView; terms: Occurrences[] }[]): Float32Array[] {
  const scorers = subjects.map(({ view }) => new GroupScorer(view.arrays, view.segment.order.sessions));
  const sessions = subjects.reduce((sum, { view }) => sum + view.segment.order.sessionsInUse, 0);
  for (const term of subjects[0]?.terms.keys() ?? []) {
    subjects.forEach(({ view, terms }, subject) => {
      const { indexes, frequencies } = terms[term] as Occurrences;
      const [scorer, { session }] = [scorers[subject] as GroupScorer, view.segment.order];
      for (let at = 0; at < indexes.length; at++)
        scorer.add(session[indexes[at] as number] as number, frequencies[at] as number);
    });
    const matching = scorers.reduce((sum, { size }) => sum + size, 0);
    for (const scorer of scorers) scorer.score(inverseFrequency(matching, sessions));
  }
  return scorers.map(({ scores }) => scores);
}

/** Scores groups of texts, a term at a time. A term's frequencies in a group are summed before they saturate. */
class GroupScorer {
  readonly scores: Float32Array;
  /** How many groups have the present term. */
  size = 0;
  readonly #frequencies: Float32Array;
  readonly #groups: Int32Array;

  constructor(arrays: IndexView['arrays'], groups: number) {
    this.scores = arrays.floats(groups);
    this.#frequencies = arrays.floats(groups);
    this.#groups = arrays.integers(groups);
  }

  add(group: number, frequency: number): void {
    const before = this.#frequencies[group] as number;
    if (before === 0) this.#groups[this.size++] = group;
    this.#frequencies[group] = before + frequency;
  }

  /** Adds the present term to the scores, and begins the next. */
  score(weight: number): void {
    const [scores, frequencies, groups] = [this.scores, this.#frequencies, this.#groups];
    for (let at = 0; at < this.size; at++) {
      const group = groups[at] as number;
      scores[group] = (scores[group] as number) + weight * saturate(frequencies[group] as number);
      frequencies[group] = 0;
    }
    this.size = 0;
  }
}
