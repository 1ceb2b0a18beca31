import { createRequire } from 'node:module';

const stem: (word: string) => string = createRequire(import.meta.url)('wink-porter2-stemmer');

const NUMBERS = 'zero one two three four five six seven eight nine ten eleven twelve'.split(' ');

/** Lower case and stemmed, without punctuation, articles or "and", as LoCoMo's authors have it. */
function tokensOf(text: string): string[] {
  const words = text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}\s]/gu, '')
    .split(/\s+/);
  return words.filter((word) => !/^(?:an?|the|and|)$/.test(word)).map(stem);
}

export function tokenF1(answer: string, gold: string): number {
  const [given, wanted] = [tokensOf(answer), tokensOf(gold)];
  const total = given.length + wanted.length;
  let shared = 0;
  for (const token of given) {
    const place = wanted.indexOf(token);
    if (place >= 0) shared += wanted.splice(place, 1).length;
  }
  return shared === 0 ? 0 : (2 * shared) / total;
}

/**
 * Whether an answer gives the gold value, or the alternative in its brackets: either has all the words of the other,
 * and their numbers are the same. An answer that gives the old number beside the new one fails.
 */
export function givesValue(answer: string, gold: string): boolean {
  const read = (text: string): string[] =>
    tokensOf(text).map((token) =>
      NUMBERS.map(stem).includes(token) ? `${NUMBERS.map(stem).indexOf(token)}` : token,
    );
  const numbers = (tokens: string[]): string => tokens.filter((token) => /\d/.test(token)).join(' ');
  const within = (part: string[], whole: string[]): boolean =>
    part.length > 0 && part.every((token) => whole.includes(token));
  const given = read(answer);
  return gold
    .split(/\((?:or )?/)
    .map(read)
    .some((wanted) => numbers(given) === numbers(wanted) && (within(given, wanted) || within(wanted, given)));
}
