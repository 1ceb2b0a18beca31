import type { Entry } from '../../storage/search/entry.js';
import { NONE } from '../../storage/search/shelf.js';
import { otherSpellings } from '../../storage/search/spellings.js';
import type { View } from './view.js';

/** BM25's constants. Messages are short, so a repeated word and a longer text both count for less than usual. */
const SATURATION = 0.9;
const LENGTH_EFFECT = 0.4;

/** What a word in the turn one and two places away counts for. */
const NEARBY = [0.7, 0.4];

/** What another spelling of a word counts for. Now and then it is another word. */
const OTHER_SPELLING = 0.5;

/** Where a term occurs. `strengths` are its counts, adjusted for the length of each text. */
export interface Occurrences {
  term: string;
  indexes: number[];
  strengths: number[];
}

export function occurrencesOf({ shelf, visible, meanLength }: View, term: string): Occurrences {
  const respelled = new Map<number, number>();
  for (const spelling of otherSpellings(term))
    shelf.forEachMatch(spelling, (index, count) => respelled.set(index, count * OTHER_SPELLING));

  const found: Occurrences = { term, indexes: [], strengths: [] };
  const add = (index: number, count: number): void => {
    if (!visible[index]) return;
    const { length } = shelf.entries[index] as Entry;
    found.indexes.push(index);
    found.strengths.push(count / (1 - LENGTH_EFFECT + (LENGTH_EFFECT * length) / meanLength));
  };
  shelf.forEachMatch(term, (index, count) => {
    respelled.delete(index);
    add(index, count);
  });
  for (const [index, count] of respelled) add(index, count);
  return found;
}

/** Inverse document frequency, from the texts of the subjects that are searched, and no others. */
export function rarity(matching: number, total: number): number {
  return Math.log(1 + (total - matching + 0.5) / (matching + 0.5));
}

function saturate(strength: number): number {
  return strength / (strength + SATURATION);
}

export type Rarities = ReadonlyMap<string, number>;

/** Each text's BM25 score, and the share of the query's rarity that it covers. */
export function scoreTexts(
  view: View,
  terms: Occurrences[],
  rarities: Rarities,
): { bm25: Float32Array; coverage: Float32Array } {
  const bm25 = new Float32Array(view.visible.length);
  const coverage = new Float32Array(view.visible.length);
  const whole = terms.reduce((sum, { term }) => sum + (rarities.get(term) ?? 0), 0);
  for (const { term, indexes, strengths } of terms) {
    const weight = rarities.get(term) ?? 0;
    indexes.forEach((index, at) => {
      bm25[index] = (bm25[index] as number) + weight * saturate(strengths[at] as number);
      coverage[index] = (coverage[index] as number) + weight / whole;
    });
  }
  return { bm25, coverage };
}

/** BM25 of each turn together with the two before and the two after it. */
export function scoreWindows(
  { shelf, visible }: View,
  terms: Occurrences[],
  rarities: Rarities,
): Float32Array {
  const scores = new Float32Array(visible.length);
  const pooled = new Float32Array(visible.length);
  for (const { term, indexes, strengths } of terms) {
    const touched: number[] = [];
    const pool = (index: number, strength: number): void => {
      if (pooled[index] === 0) touched.push(index);
      pooled[index] = (pooled[index] as number) + strength;
    };
    indexes.forEach((index, at) => {
      const strength = strengths[at] as number;
      pool(index, strength);
      for (const links of [shelf.previous, shelf.next]) {
        let near = index;
        for (const share of NEARBY) {
          near = links[near] as number;
          if (near === NONE || !visible[near]) break;
          pool(near, strength * share);
        }
      }
    });
    const weight = rarities.get(term) ?? 0;
    for (const index of touched) {
      scores[index] = (scores[index] as number) + weight * saturate(pooled[index] as number);
      pooled[index] = 0;
    }
  }
  return scores;
}

/** BM25 of each sitting as one text: for each subject, by the sitting's number. All have the same terms. */
export function scoreSittings(subjects: { view: View; terms: Occurrences[] }[]): Float32Array[] {
  const scores = subjects.map(({ view }) => new Float32Array(view.shelf.sittings));
  const sittings = scores.reduce((sum, { length }) => sum + length, 0);
  for (const term of subjects[0]?.terms.keys() ?? []) {
    const pooled = subjects.map(({ view, terms }) => bySitting(view, terms[term] as Occurrences));
    const matching = pooled.reduce((sum, { size }) => sum + size, 0);
    const weight = rarity(matching, sittings);
    scores.forEach((own, subject) => {
      for (const [sitting, strength] of pooled[subject] ?? [])
        own[sitting] = (own[sitting] as number) + weight * saturate(strength);
    });
  }
  return scores;
}

function bySitting({ shelf }: View, { indexes, strengths }: Occurrences): Map<number, number> {
  const pooled = new Map<number, number>();
  indexes.forEach((index, at) => {
    const sitting = shelf.sitting[index] as number;
    pooled.set(sitting, (pooled.get(sitting) ?? 0) + (strengths[at] as number));
  });
  return pooled;
}
