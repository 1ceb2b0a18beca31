import type { Span } from '../../encoder-interfaces.js';
import type { LoadedModel } from './load-model.js';

/** A token, with the place of the word that it belongs to. */
interface Piece {
  text: string;
  start: number;
  end: number;
}

const MAX_QUESTION_TOKENS = 64;
const MAX_ANSWER_TOKENS = 30;
const MAX_WORD_TOKENS = 32;
/** Callers pick the part of a long text that is worth reading. This only bounds the time. */
const MAX_PASSAGE_CHARACTERS = 8_000;
const WORD = /\p{Script=Han}|(?:(?!\p{Script=Han})[\p{L}\p{N}\p{M}])+|\S/gu;

/** The whole words of a passage that best answer a question. A long passage is read in overlapping windows. */
export async function readSpan(model: LoadedModel, question: string, passage: string): Promise<Span> {
  const { tokenizer, maxTokens } = model;
  const asked = tokenizer.split(question, Math.min(MAX_QUESTION_TOKENS, maxTokens >> 2));
  // The tokenizer gives no offsets, so it is handed one word at a time.
  const pieces = [...passage.slice(0, MAX_PASSAGE_CHARACTERS).matchAll(WORD)].flatMap(({ 0: word, index }) =>
    tokenizer.split(word, MAX_WORD_TOKENS).map((text) => ({ text, start: index, end: index + word.length })),
  );

  const room = maxTokens - tokenizer.overhead - asked.length;
  let best: Span = { start: 0, end: 0, score: Number.NEGATIVE_INFINITY };
  for (let from = 0; from < pieces.length; from += Math.ceil(room * 0.75)) {
    const window = pieces.slice(from, from + room);
    const sequence = tokenizer.frame(
      asked,
      window.map((piece) => piece.text),
    );
    const output = await model.run(sequence);
    const span = bestSpan(
      window,
      output('start_logits').subarray(sequence.offset),
      output('end_logits').subarray(sequence.offset),
    );
    if (span.score > best.score) best = span;
    if (from + room >= pieces.length) break;
  }
  return best;
}

function bestSpan(pieces: Piece[], starts: Float32Array, ends: Float32Array): Span {
  let best: Span = { start: 0, end: 0, score: Number.NEGATIVE_INFINITY };
  for (const [first, { start }] of pieces.entries()) {
    for (const [length, { end }] of pieces.slice(first, first + MAX_ANSWER_TOKENS).entries()) {
      const score = (starts[first] as number) + (ends[first + length] as number);
      if (score > best.score) best = { start, end, score };
    }
  }
  return best;
}
