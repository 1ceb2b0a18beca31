import { LRUCache } from 'lru-cache';
import type { WordPair, WordScores } from '../../encoder-interfaces.js';
import type { LoadedModel } from './load-model.js';

/** As in training. The start of a long identifier tells enough. */
const PIECES_PER_WORD = 6;

/** A thread runs one model, so its words can be cached without it. */
const piecesByWord = new LRUCache<string, string[]>({ max: 20_000 });

/** Every head's row for each word, which is that of its last piece. */
export async function tagWords(model: LoadedModel, { first, second, marks }: WordPair): Promise<WordScores> {
  const { tokenizer, maxTokens } = model;
  const words = [...first, ...second].map((word) => {
    const pieces = piecesByWord.get(word) ?? tokenizer.split(word, PIECES_PER_WORD);
    piecesByWord.set(word.slice(0, 200), pieces);
    return pieces;
  });
  const fits = words.flat().length + tokenizer.overhead <= maxTokens;
  const pieces = fits ? words : words.map((word) => word.slice(0, 1));
  const sequence = tokenizer.frame(pieces.slice(0, first.length).flat(), pieces.slice(first.length).flat());

  const types = sequence.ids.map(() => 0);
  let end = 1;
  const places = pieces.map(({ length }, index) => {
    end = (index === first.length ? sequence.offset : end) + length;
    if (marks?.[index]) types.fill(1, end - length, end);
    return end - 1;
  });
  const output = await model.run({ ...sequence, types });
  return Object.fromEntries(
    model.outputs.map((head) => {
      const rows = output(head).slice();
      const width = rows.length / sequence.ids.length;
      return [head, places.map((place) => rows.subarray(place * width, (place + 1) * width))];
    }),
  );
}
