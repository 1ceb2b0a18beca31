import type { Word } from '../../../english/words.js';
import type { WordScores } from '../../../models/encoder-interfaces.js';
import { sigmoid } from '../scores.js';
import type { Window } from './windows.js';

/** The places of a stretch's first and last word, counted from the start of the window's lead. */
export interface WordSpan {
  first: number;
  last: number;
}

/** A span, and how likely it is beside the best cut of the same words. */
export interface Cut extends WordSpan {
  likelihood: number;
}

type ScoredSpan = WordSpan & { score: number };
type Segmentation = { score: number; spans: ScoredSpan[] };

const MAX_SPAN_WORDS = 80;
/** A runner-up that is less likely than this is not worth a second reading. */
const LEAST_LIKELIHOOD = 0.1;

/** The scores of a clause's words are correlated, so each counts for less than the scores of its two ends. */
const WORD_WEIGHT = 0.4;
/** Added to each word's logit, so that doubtful clauses are cut too. The second reading can still refuse them. */
export const LENIENCY = 1.2;
/** A cap on one word's logit, so that a few very sure words can't make a fragment win. */
const MOST_PER_WORD = 3;
/** A cut in the middle of running words costs this much, since most such cuts leave a fragment. */
const UNMARKED_END = 1.5;

const OPENING_MARK = /^\s?["'([*_,;—–…]$/;
const CLOSING_MARK = /^[.,;:!?)\]"'*_—–…]$|^\p{Extended_Pictographic}$/u;
const STOP = /^\s?[.,;:!?—–…(]$|^ -$/;
const STARTS_CLAUSE = /^\n|^ (?:[^\p{L}\p{N}]|(?:and|but|so|because|which|who|though|although|while|i)$)/iu;
/** A span may not begin right after a hedge, which would turn a guess into a fact. */
const HEDGE = /^ (?:think|guess|believe|reckon|suspect|maybe|perhaps|probably)$/i;
const NEEDS_MORE = /^ (?:a|an|the|my|our|your|and|or|but|of|because|than|if|i|we|very)$/;

/**
 * The best set of whole stretches in a window. Each comes as a list: the best cut, then a close runner-up if it has one.
 * A cut never falls inside a literal such as `C:\x`, `O-` or `[::1]:80`.
 */
export function cutSpans(window: Window, scores: WordScores): Cut[][] {
  const byLastWord = scoreSpans(window, scores);
  const offset = window.lead.length;

  // best[n] is the best reading of the first n words.
  const best: Segmentation[] = [{ score: 0, spans: [] }];
  for (const spans of byLastWord) {
    let choice = best.at(-1) as Segmentation;
    for (const span of spans) {
      const before = best[span.first - offset] as Segmentation;
      if (before.score + span.score > choice.score)
        choice = { score: before.score + span.score, spans: [...before.spans, span] };
    }
    best.push(choice);
  }

  const chosen = best.at(-1)?.spans ?? [];
  const close = byLastWord.flat().filter(({ score }) => score > 0);
  return chosen.map((span) => {
    const isRival = (other: ScoredSpan): boolean =>
      other !== span && chosen.every((one) => overlaps(one, other) === (one === span));
    return [span, ...close.filter(isRival).sort((a, b) => b.score - a.score)]
      .slice(0, 2)
      .map(({ first, last, score }) => ({ first, last, likelihood: Math.exp(score - span.score) }))
      .filter(({ likelihood }) => likelihood >= LEAST_LIKELIHOOD);
  });
}

/** For each word, the spans that may end with it. */
function scoreSpans({ lead, words }: Window, scores: WordScores): ScoredSpan[][] {
  const logit = (head: string, index: number): number => scores[head]?.[lead.length + index]?.[0] ?? 0;
  const inCode = insideBackticks(words);
  /** The score of a word that is inside a span and is neither of its ends. */
  const middles = words.map(
    (_, index) =>
      WORD_WEIGHT * Math.min(MOST_PER_WORD, logit('inside', index) + LENIENCY) +
      Math.log(sigmoid(-logit('opens', index)) * sigmoid(-logit('closes', index))),
  );
  const mayOpen = words.map((_, index) => !inCode[index] && canOpen(words, index));
  const isAfterGap = words.map((_, index) => followsGap(words, index));

  return words.map((_, last) => {
    const spans: ScoredSpan[] = [];
    let sum = inCode[last + 1] ? -Infinity : logit('closes', last) - costOfEnding(words, last);
    for (let first = last; first >= 0 && last - first < MAX_SPAN_WORDS && sum > -Infinity; first--) {
      sum += middles[first] as number;
      if (mayOpen[first])
        spans.push({
          first: lead.length + first,
          last: lead.length + last,
          score: sum + logit('opens', first),
        });
      if (isAfterGap[first]) break;
    }
    return spans;
  });
}

function overlaps(a: WordSpan, b: WordSpan): boolean {
  return a.first <= b.last && b.first <= a.last;
}

function isSpaced(word: Word | undefined): boolean {
  return word === undefined || /^\s/.test(word.text);
}

/** Something that was not read, such as code or a list's bullet, stands before this word. */
function followsGap(words: Word[], index: number): boolean {
  const { start, text } = words[index] as Word;
  return start - (words[index - 1]?.end ?? start) > 2 || /^\n\p{Lu}/u.test(text);
}

function canOpen(words: Word[], index: number): boolean {
  const [previous, word] = [words[index - 1], words[index] as Word];
  if (STOP.test(word.text) && isSpaced(words[index + 1])) return false;
  if (HEDGE.test(previous?.text ?? '')) return false;
  const followsEllipsis = previous?.text === '.' && words[index - 2]?.text === '.';
  return !previous || isSpaced(word) || OPENING_MARK.test(previous.text) || followsEllipsis;
}

function costOfEnding(words: Word[], index: number): number {
  const { text } = words[index] as Word;
  if (STOP.test(text) || NEEDS_MORE.test(text)) return Infinity;
  const next = words[index + 1];
  if (isSpaced(next)) return !next || STARTS_CLAUSE.test(next.text) ? 0 : UNMARKED_END;
  let after = index + 1;
  while (!isSpaced(words[after]) && CLOSING_MARK.test(words[after]?.text ?? '')) after++;
  const marks = words.slice(index + 1, after).map((word) => word.text);
  return isSpaced(words[after]) || /[—–…]|\.\.|[!?]/.test(marks.join('')) ? 0 : Infinity;
}

/** For each word, whether a pair of backticks is open before it. */
function insideBackticks(words: Word[]): boolean[] {
  const ticks = words.flatMap(({ text }, index) => (text.endsWith('`') ? [index] : []));
  const paired = ticks.slice(0, ticks.length - (ticks.length % 2));
  return words.map((_, index) => paired.filter((tick) => tick < index).length % 2 === 1);
}
