import type { Embedding } from '../../models/encoder-interfaces.js';
import { leastDistances } from '../../storage/search/kernels.js';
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
  readonly #tokens: { signs: Uint8Array; weight: number }[] = [];
  /** The tokens' signs, one after another. */
  readonly #signs: Uint8Array = new Uint8Array();
  readonly #bytes: number;

  constructor({ pieces, signs }: NonNullable<Embedding['tokens']>, rarities: Rarities) {
    this.#bytes = signs.length / pieces.length;
    // Rows are compared 128 bits at a time.
    if (this.#bytes % 16 !== 0) return;
    const width = this.#bytes;
    let token = 0;
    for (const word of joinPieces(pieces)) {
      const rarity = Math.max(0, ...wordsOf(word.text).map(({ term }) => rarities.get(term) ?? 0));
      for (const end = token + word.pieces; token < end; token++) {
        const weight = Math.sqrt((rarity + FUNCTION_WORD_RARITY) / word.pieces);
        this.#tokens.push({ signs: signs.subarray(token * width, (token + 1) * width), weight });
      }
    }
    this.#tokens.sort((a, b) => b.weight - a.weight).splice(MOST_TOKENS);
    this.#signs = Buffer.concat(this.#tokens.map((token) => token.signs));
  }

  get usable(): boolean {
    return this.#tokens.length > 0;
  }

  /** For each token of the question, how like it the text's most alike token is, from 0 to 1. */
  likenesses(tokenSigns: Uint8Array): number[] {
    const unrelated = this.#bytes * 4;
    return leastDistances(this.#signs, tokenSigns, this.#bytes).map((distance) => 1 - distance / unrelated);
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
