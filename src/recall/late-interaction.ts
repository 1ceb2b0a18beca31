import type { Embedding } from '../models/encoder-interfaces.js';
import { asIntegers, CosineEstimator } from '../storage/search/binary-vectors.js';
import { leastDistances } from '../storage/search/kernels.js';
import type { StoredPassage } from '../storage/search/passage-cache.js';
import { wordsOf } from '../storage/search/words.js';
import type { IdfByTerm } from './bm25.js';
import type { FirstStage } from './first-stage.js';
import { type Signals, sessionShare } from './signals.js';
import { turnFrom } from './view.js';

/** The weight of a token that is matched some turns away. Earlier turns count more, since an answer refers to them. */
export const NEARBY_TURNS = [
  { steps: 0, share: 1 },
  { steps: -1, share: 1 },
  { steps: -2, share: 0.9 },
  { steps: 1, share: 0.7 },
];

/** An unrelated text gets about this share of the best text's token score, so this much is subtracted. */
const CHANCE_MATCH = 0.4;

/** Added to every word's IDF. Token vectors depend on their sentence, so even function words are worth matching. */
const FUNCTION_WORD_IDF = 1;

/** Of a long query, only the tokens with the highest weights are matched. */
const MOST_TOKENS = 16;

/** The number of tokens in a short clause. */
const CLAUSE = 4;

interface Shortlist {
  stage: FirstStage;
  candidates: { index: number; signals: Signals }[];
  passages: Map<number, StoredPassage>;
}

/**
 * Compares the query with each candidate token by token, using the binary vectors that the embedder gave each token.
 * This finds "hike" in "went trekking" with no further model run. Each signal is relative to the best candidate's.
 */
export function addTokenSignals(shortlists: Shortlist[]): void {
  const matches = shortlists.flatMap(matchTokens);
  const [own, nearby, session, clause] = (['own', 'nearby', 'session', 'clause'] as const).map((key) =>
    matches.reduce((most, match) => Math.max(most, match[key]), Number.EPSILON),
  ) as [number, number, number, number];
  for (const match of matches) {
    const { candidate, share } = match;
    candidate.signals.words = aboveChance(match.own / own);
    candidate.signals.nearbyWords = aboveChance(match.nearby / nearby);
    candidate.signals.sessionWords = share * aboveChance(match.session / session);
    candidate.signals.clause = Math.max(0, match.clause / clause);
  }
}

function aboveChance(match: number): number {
  return Math.max(0, (match - CHANCE_MATCH) / (1 - CHANCE_MATCH));
}

function matchTokens({ stage, candidates, passages }: Shortlist) {
  const { question, idfByTerm, query } = stage;
  const tokens = question?.tokens && weighTokens(question.tokens, idfByTerm);
  if (!question || !tokens) return [];
  const { weights, bits, width } = tokens;
  const { view } = stage.episodes;
  const { session } = view.segment.order;

  // For each token of the query, its distance from the closest token in a passage, and in any passage of a session.
  const signs = Array.from(passages.values(), ({ tokenSigns }) => tokenSigns);
  const distances = leastDistances(bits, signs, width);
  const byPassage = new Map<number, number>();
  const bySession = new Map<number | undefined, number[]>();
  /** Raises each token's best similarity to a share of its similarity in one passage. */
  const raise = (best: number[], index: number, share: number): number[] => {
    const first = byPassage.get(index);
    if (first === undefined) return best;
    for (let token = 0; token < best.length; token++) {
      const similarity = share * (1 - (distances[first + token] as number) / (4 * width));
      if (similarity > (best[token] as number)) best[token] = similarity;
    }
    return best;
  };
  const unmatched = (): number[] => weights.map(() => 0);
  for (const index of passages.keys()) {
    byPassage.set(index, byPassage.size * weights.length);
    bySession.set(session[index], raise(bySession.get(session[index]) ?? unmatched(), index, 1));
  }

  const estimator = new CosineEstimator(question.vector);
  return candidates.flatMap((candidate) => {
    const { index } = candidate;
    const passage = passages.get(index);
    if (!passage) return [];
    const nearby = unmatched();
    for (const { steps, share } of NEARBY_TURNS) raise(nearby, turnFrom(view, index, steps), share);
    return {
      candidate,
      own: weightedSum(weights, raise(unmatched(), index, 1)),
      nearby: weightedSum(weights, nearby),
      session: weightedSum(weights, bySession.get(session[index]) as number[]),
      clause: closestClause(estimator, passage.tokenSigns, width, CLAUSE),
      share: sessionShare(query),
    };
  });
}

function weightedSum(weights: number[], values: number[]): number {
  let sum = 0;
  for (let at = 0; at < weights.length; at++) sum += (weights[at] as number) * (values[at] as number);
  return sum;
}

/** The highest mean cosine with the query of any `length` tokens in a row. It finds a brief remark in a long passage. */
export function closestClause(
  query: CosineEstimator,
  tokenSigns: Uint8Array,
  width: number,
  length: number,
): number {
  const [rows, count] = [asIntegers(tokenSigns), tokenSigns.length / width];
  const run = new Float64Array(length);
  let sum = 0;
  let most = 0;
  for (let token = 0; token < count; token++) {
    const cosine = query.estimate(rows, token);
    sum += cosine - (run[token % length] as number);
    run[token % length] = cosine;
    if (sum > most) most = sum;
  }
  return most / Math.max(1, Math.min(count, length));
}

/** The query's most important tokens: their weights, and their binary vectors of `width` bytes, one after another. */
function weighTokens({ pieces, signs }: NonNullable<Embedding['tokens']>, idfByTerm: IdfByTerm) {
  const width = signs.length / pieces.length;
  // Rows are compared 128 bits at a time.
  if (width % 16 !== 0) return undefined;
  const tokens = joinPieces(pieces)
    .flatMap((word) => {
      const idf = Math.max(0, ...wordsOf(word.text).map(({ term }) => idfByTerm.get(term) ?? 0));
      return new Array<number>(word.pieces).fill(Math.sqrt((idf + FUNCTION_WORD_IDF) / word.pieces));
    })
    .map((weight, token) => ({ weight, bits: signs.subarray(token * width, (token + 1) * width) }))
    .sort((a, b) => b.weight - a.weight)
    .slice(0, MOST_TOKENS);
  return {
    weights: tokens.map(({ weight }) => weight),
    bits: Buffer.concat(tokens.map(({ bits }) => bits)),
    width,
  };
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
