import { tokensOf } from '../../../../english/clause.js';
import { type Place, placesOf } from '../../../../english/token.js';
import type { Assertion } from '../assertion.js';

/** Borrowed words with no more than this many characters between them are cited as one stretch. */
const LARGEST_GAP = 12;

/** The words that state a claim, then each stretch from elsewhere that it draws on. */
export function sourcesOf({ said, clause }: Assertion, turn: number): Place[] {
  const own = placesOf(said);
  const stated = {
    turn,
    start: Math.min(...own.map(({ start }) => start)),
    end: Math.max(...own.map(({ end }) => end)),
  };
  const borrowed = placesOf(tokensOf(clause))
    .filter((place) => place.turn !== turn || place.start < stated.start || place.end > stated.end)
    .sort((a, b) => a.turn - b.turn || a.start - b.start);

  const sources: Place[] = [];
  for (const place of borrowed) {
    const last = sources.at(-1);
    if (last?.turn === place.turn && place.start - last.end <= LARGEST_GAP)
      last.end = Math.max(last.end, place.end);
    else sources.push({ ...place });
  }
  return [stated, ...sources];
}
