import type { Embedding } from '../../models/encoder-interfaces.js';
import { asIntegers, bitCount } from '../../storage/search/signs.js';
import { wordsOf } from '../../storage/search/words.js';
import type { Rarities } from './keywords.js';

/** A function word's vector takes on much of its sentence, so it is worth matching too. */
const FUNCTION_WORD_RARITY = 1;

/** Of a long question, only the weightiest tokens are matched. */
const MOST_TOKENS = 16;

/**
 * Compares a question with a text token by token, using the signs of the vectors that the embedder gave each
 * token. It finds "hike" in "went trekking" at the cost of a few bit counts, with no further model run.
 */
export class WordMatcher {
  readonly #tokens: { signs: Int32Array; weight: number }[] = [];
  readonly #bytes: number;

  constructor({ pieces, signs }: NonNullable<Embedding['tokens']>, rarities: Rarities) {
    this.#bytes = signs.length / pieces.length;
    // Rows are compared 128 bits at a time.
    if (this.#bytes % 16 !== 0) return;
    const rows = asIntegers(signs);
    const width = this.#bytes / 4;
    let token = 0;
    for (const word of joinPieces(pieces)) {
      const rarity = Math.max(0, ...wordsOf(word.text).map(({ term }) => rarities.get(term) ?? 0));
      for (const end = token + word.pieces; token < end; token++) {
        const weight = Math.sqrt((rarity + FUNCTION_WORD_RARITY) / word.pieces);
        this.#tokens.push({ signs: rows.subarray(token * width, (token + 1) * width), weight });
      }
    }
    this.#tokens.sort((a, b) => b.weight - a.weight).splice(MOST_TOKENS);
  }

  get usable(): boolean {
    return this.#tokens.length > 0;
  }

  /** For each token of the question, how like it the text's most alike token is, from 0 to 1. */
  likenesses(tokenSigns: Uint8Array): number[] {
    const text = asIntegers(tokenSigns);
    const unrelated = this.#bytes * 4;
    return this.#tokens.map(({ signs }) => 1 - fewestDifferences(signs, text, unrelated) / unrelated);
  }

  /** The weighted mean over the question's tokens of each one's best likeness in any of some texts. */
  score(texts: { likenesses: number[]; share: number }[]): number {
    let [sum, whole] = [0, 0];
    this.#tokens.forEach(({ weight }, token) => {
      let most = 0;
      for (const { likenesses, share } of texts) most = Math.max(most, share * (likenesses[token] as number));
      sum += weight * most;
      whole += weight;
    });
    return sum / whole;
  }
}

/** WordPiece marks the pieces that continue a word, and SentencePiece those that begin one. */
function joinPieces(pieces: string[]): { text: string; pieces: number }[] {
  const marksStarts = pieces.some((piece) => /^[▁Ġ]/.test(piece));
  const words: { text: string; pieces: number }[] = [];
  for (const piece of pieces) {
    const text = piece.replace(/^(?:##(?=.)|[▁Ġ])/, '');
    const continues = /^[\p{L}\p{N}]/u.test(text) && (marksStarts ? text === piece : text !== piece);
    const last = words.at(-1);
    if (last && continues) {
      last.text += text;
      last.pieces += 1;
    } else {
      words.push({ text, pieces: 1 });
    }
  }
  return words;
}

/** Most pairs of tokens are unrelated, which shows in their first 128 bits; the rest is then skipped. */
function fewestDifferences(token: Int32Array, text: Int32Array, atMost: number): number {
  const width = token.length;
  let fewest = atMost;
  for (let start = 0; start < text.length; start += width) {
    let differences = differencesAt(token, text, start, 0);
    if (differences * (width >> 2) > fewest + width) continue;
    for (let offset = 4; offset < width; offset += 4)
      differences += differencesAt(token, text, start, offset);
    if (differences < fewest) fewest = differences;
  }
  return fewest;
}

function differencesAt(token: Int32Array, text: Int32Array, start: number, offset: number): number {
  const at = start + offset;
  return bitCount(
    (token[offset] as number) ^ (text[at] as number),
    (token[offset + 1] as number) ^ (text[at + 1] as number),
    (token[offset + 2] as number) ^ (text[at + 2] as number),
    (token[offset + 3] as number) ^ (text[at + 3] as number),
  );
}
