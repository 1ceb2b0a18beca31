import { LRUCache } from 'lru-cache';
import type { AnswerSpan, Embedding, WordPair, WordScores } from '../../encoder-interfaces.js';
import type { LoadedModel } from './model.js';
import type { Tokenizer } from './tokenizer.js';

export async function embedText(
  model: LoadedModel,
  text: string,
  purpose: 'query' | 'document',
): Promise<Embedding> {
  const { tokenizer, maxTokens, prefixes, pooling } = model;
  const room = maxTokens - tokenizer.overhead;
  const prefix = tokenizer.split(prefixes[purpose].trimEnd(), room);
  const pieces = tokenizer.split(text, room - prefix.length);
  const sequence = tokenizer.frame([...prefix, ...pieces]);
  const states = (await model.run(sequence))('last_hidden_state');

  const width = states.length / sequence.ids.length;
  const start = (sequence.offset + prefix.length) * width;
  return {
    vector: unitSum(pooling === 'first' ? states.subarray(0, width) : states, width),
    tokens: { pieces, signs: signBits(states.subarray(start, start + pieces.length * width), width) },
  };
}

function unitSum(rows: Float32Array, width: number): Float32Array {
  const sum = new Float32Array(width);
  for (let row = 0; row < rows.length; row += width) {
    for (let column = 0; column < width; column++)
      sum[column] = (sum[column] as number) + (rows[row + column] as number);
  }
  const length = Math.hypot(...sum) || 1;
  return sum.map((value) => value / length);
}

function signBits(rows: Float32Array, width: number): Uint8Array {
  const bytesPerRow = Math.ceil(width / 8);
  const signs = new Uint8Array((rows.length / width) * bytesPerRow);
  for (let row = 0, byte = 0; row < rows.length; row += width) {
    for (let column = 0; column < width; column += 8) {
      let bits = 0;
      for (let bit = 0; bit < 8 && column + bit < width; bit++)
        bits |= +((rows[row + column + bit] as number) > 0) << bit;
      signs[byte++] = bits;
    }
  }
  return signs;
}

/** No query has anything to do with any document. */
const QUERIES = [
  'When is the invoice due?',
  'Which trains stop here?',
  'favourite composer',
  'Who fixed the login bug?',
];
const DOCUMENTS = [
  'The soup needs more salt.',
  'I repotted the ferns and moved them out of the sun.',
  'Glaciers carve wide valleys.',
  'Her knee is much better after a week of rest.',
];

/** The mean cosine of a query and an unrelated text, which differs widely between models. */
export async function measureBaseline(model: LoadedModel): Promise<number> {
  const queries = await meanVector(model, QUERIES, 'query');
  const documents = await meanVector(model, DOCUMENTS, 'document');
  return queries.reduce((sum, value, index) => sum + value * (documents[index] as number), 0);
}

async function meanVector(
  model: LoadedModel,
  texts: string[],
  purpose: 'query' | 'document',
): Promise<number[]> {
  let mean: number[] = [];
  for (const text of texts) {
    const { vector } = await embedText(model, text, purpose);
    mean = Array.from(vector, (value, index) => (mean[index] ?? 0) + value / texts.length);
  }
  return mean;
}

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
export async function readSpans(
  model: LoadedModel,
  question: string,
  passage: string,
): Promise<AnswerSpan[]> {
  const { tokenizer, maxTokens } = model;
  const asked = tokenizer.split(question, Math.min(MAX_QUESTION_TOKENS, maxTokens >> 2));
  const pieces = piecesOf(tokenizer, passage.slice(0, MAX_PASSAGE_CHARACTERS));

  const room = maxTokens - tokenizer.overhead - asked.length;
  const spans = new Map<string, AnswerSpan>();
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

function* likelySpans(pieces: Piece[], starts: Float32Array, ends: Float32Array): Generator<AnswerSpan> {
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

/** The query may take this share of the input, so that a long one can't crowd out the passage. */
const QUERY_SHARE = 0.25;

/** The log-odds that a passage is relevant to a query. */
export async function scorePair(model: LoadedModel, query: string, passage: string): Promise<number> {
  const { tokenizer, maxTokens } = model;
  const first = tokenizer.split(query, Math.floor(maxTokens * QUERY_SHARE));
  const second = tokenizer.split(passage, maxTokens - tokenizer.overhead - first.length);
  const logits = (await model.run(tokenizer.frame(first, second)))('logits');
  // A model has one output, or two: irrelevant and relevant.
  return (logits.at(-1) as number) - (logits.at(-2) ?? 0);
}
