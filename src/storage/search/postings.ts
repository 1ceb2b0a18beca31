/**
 * An inverted index as one sorted array. Each number packs a term's 37-bit hash, the slot of a text that has
 * the term (8 bits) and how often it has it (8 bits). It is searched as it is stored, with no parsing.
 */
export type Postings = Float64Array;

const SLOT_UNIT = 256;
const TERM_UNIT = 256 * SLOT_UNIT;
const HIGHEST_COUNT = SLOT_UNIT - 1;

/** The lowest posting that a term can have. Part of the stored format. */
export function termKey(term: string): number {
  let low = 0x811c9dc5;
  let high = 0x9e3779b9;
  for (let index = 0; index < term.length; index++) {
    const unit = term.charCodeAt(index);
    low = Math.imul(low ^ unit, 0x01000193);
    high = Math.imul(high ^ (high >>> 15) ^ unit, 0x85ebca6b);
  }
  return ((high >>> 27) * 2 ** 32 + (low >>> 0)) * TERM_UNIT;
}

/** Adds texts, each given as its terms' counts, in the slots from `firstSlot` on. */
export function withTexts(postings: Postings, firstSlot: number, texts: Map<string, number>[]): Postings {
  const joined = new Float64Array(texts.reduce((total, terms) => total + terms.size, postings.length));
  joined.set(postings);
  let next = postings.length;
  texts.forEach((terms, offset) => {
    for (const [term, count] of terms) {
      joined[next++] = termKey(term) + (firstSlot + offset) * SLOT_UNIT + Math.min(count, HIGHEST_COUNT);
    }
  });
  return joined.sort();
}

/** Moves each text to `newSlots[slot]`, which must keep their order, and drops those sent to -1. */
export function withSlots(postings: Postings, newSlots: number[]): Postings {
  const moved: number[] = [];
  for (const posting of postings) {
    const slot = (posting % TERM_UNIT) >> 8;
    const newSlot = newSlots[slot] ?? -1;
    if (newSlot >= 0) moved.push(posting + (newSlot - slot) * SLOT_UNIT);
  }
  return Float64Array.from(moved);
}

export function forEachPosting(
  postings: Postings,
  key: number,
  visit: (slot: number, count: number) => void,
): void {
  let low = 0;
  let high = postings.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((postings[middle] as number) < key) low = middle + 1;
    else high = middle;
  }
  for (let index = low; index < postings.length; index++) {
    const rest = (postings[index] as number) - key;
    if (rest >= TERM_UNIT) return;
    visit(rest >> 8, rest & HIGHEST_COUNT);
  }
}
