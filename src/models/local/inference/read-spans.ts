import type { Span } from '../../encoder-interfaces.js';
import type { LoadedModel } from './load-model.js';
import type { Tokenizer } from './tokenizer.js';

/** A token, with the place of the word that it belongs to. */
interface Piece {
  text: string;
  start: number;
  end: number;
}

const MAX_QUESTION_TOKENS = 64;
const MAX_ANSWER_TOKENS = 30;
const MAX_WORD_TOKENS = 32;
/** How many of the likeliest starts, and of the likeliest ends, are paired up. */
const BOUNDARIES = 10;
const WINDOW_STEP = 0.75;
/** Callers pick the part of a long text that is worth reading. This only bounds the time. */
const MAX_PASSAGE_CHARACTERS = 8_000;
/** A contraction's ending is one word, as it is to byte-level tokenizers. */
const WORD = /\p{Script=Han}|(?:(?!\p{Script=Han})[\p{L}\p{N}\p{M}])+|'(?:s|t|re|ve|m|ll|d)\b|\S/gu;

/** Runs of whole words that might answer a question. A long passage is read in overlapping windows. */
export async function readSpans(model: LoadedModel, question: string, passage: string): Promise<Span[]> {
  const { tokenizer, maxTokens } = model;
  const asked = tokenizer.split(question, Math.min(MAX_QUESTION_TOKENS, maxTokens >> 2));
  const pieces = piecesOf(tokenizer, passage.slice(0, MAX_PASSAGE_CHARACTERS));

  const room = maxTokens - tokenizer.overhead - asked.length;
  const spans = new Map<string, Span>();
  for (let from = 0; from < pieces.length; from += Math.ceil(room * WINDOW_STEP)) {
    const window = pieces.slice(from, from + room);
    const sequence = tokenizer.frame(
      asked,
      window.map((piece) => piece.text),
    );
    const output = await model.run(sequence);
    const [starts, ends] = [output('start_logits'), output('end_logits')];
    for (const span of likelySpans(
      window,
      starts.subarray(sequence.offset),
      ends.subarray(sequence.offset),
    )) {
      const key = `${span.start}-${span.end}`;
      if (span.score > (spans.get(key)?.score ?? Number.NEGATIVE_INFINITY)) spans.set(key, span);
    }
    if (from + room >= pieces.length) break;
  }
  return [...spans.values()].sort((a, b) => b.score - a.score);
}

/** The tokenizer gives no offsets, so it is handed one word at a time. Some read the space before it too. */
function piecesOf(tokenizer: Tokenizer, passage: string): Piece[] {
  return [...passage.matchAll(WORD)].flatMap(({ 0: word, index }) => {
    const spaced = /\s/.test(passage[index - 1] ?? ' ') ? ` ${word}` : word;
    return tokenizer
      .split(spaced, MAX_WORD_TOKENS)
      .map((text) => ({ text, start: index, end: index + word.length }));
  });
}

function* likelySpans(pieces: Piece[], starts: Float32Array, ends: Float32Array): Generator<Span> {
  const likeliest = (logits: Float32Array): { index: number; logit: number; piece: Piece }[] =>
    pieces
      .map((piece, index) => ({ index, piece, logit: logits[index] as number }))
      .sort((a, b) => b.logit - a.logit)
      .slice(0, BOUNDARIES);
  const lasts = likeliest(ends);
  for (const first of likeliest(starts)) {
    for (const last of lasts) {
      if (last.index < first.index || last.index - first.index >= MAX_ANSWER_TOKENS) continue;
      yield { start: first.piece.start, end: last.piece.end, score: first.logit + last.logit };
    }
  }
}
