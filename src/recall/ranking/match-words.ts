import type { Embedding } from '../../models/encoder-interfaces.js';
import { wordsOf } from '../../storage/search/words.js';
import type { Rarities } from './keywords.js';

/**
 * Compares a question with a text token by token, using the signs of the vectors that the embedder gave each
 * token. It finds "hike" in "went trekking" at the cost of a few bit counts, with no further model run.
 */
export class WordMatcher {
  readonly #tokens: Int32Array[] = [];
  readonly #weights: number[] = [];
  readonly #bytes: number;

  constructor({ pieces, signs }: NonNullable<Embedding['tokens']>, rarities: Rarities) {
    this.#bytes = signs.length / pieces.length;
    // Rows are compared 32 bits at a time.
    if (this.#bytes % 4 !== 0) return;
    const rows = asIntegers(signs);
    const width = this.#bytes / 4;
    let token = 0;
    for (const word of joinPieces(pieces)) {
      const rarity = Math.max(0, ...wordsOf(word.text).map(({ term }) => rarities.get(term) ?? 0));
      for (const end = token + word.pieces; token < end; token++) {
        if (rarity === 0) continue;
        this.#tokens.push(rows.subarray(token * width, (token + 1) * width));
        this.#weights.push(Math.sqrt(rarity / word.pieces));
      }
    }
  }

  get usable(): boolean {
    return this.#tokens.length > 0;
  }

  /** For each token of the question, how like it the text's most alike token is, from 0 to 1. */
  likenesses(tokenSigns: Uint8Array): number[] {
    const text = asIntegers(tokenSigns);
    const unrelated = this.#bytes * 4;
    return this.#tokens.map((token) => 1 - fewestDifferences(token, text, unrelated) / unrelated);
  }

  /** The weighted mean over the question's tokens of each one's best likeness in any of some texts. */
  score(texts: { likenesses: number[]; share: number }[]): number {
    let [sum, whole] = [0, 0];
    this.#weights.forEach((weight, token) => {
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

function asIntegers(bytes: Uint8Array): Int32Array {
  const aligned = bytes.byteOffset % 4 === 0 ? bytes : new Uint8Array(bytes);
  return new Int32Array(aligned.buffer, aligned.byteOffset, aligned.length >> 2);
}

function fewestDifferences(token: Int32Array, text: Int32Array, atMost: number): number {
  const width = token.length;
  let fewest = atMost;
  for (let start = 0; start < text.length; start += width) {
    let differences = 0;
    for (let offset = 0; offset < width; offset++) {
      let bits = (token[offset] as number) ^ (text[start + offset] as number);
      bits -= (bits >>> 1) & 0x55555555;
      bits = (bits & 0x33333333) + ((bits >>> 2) & 0x33333333);
      differences += Math.imul((bits + (bits >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
    }
    if (differences < fewest) fewest = differences;
  }
  return fewest;
}
