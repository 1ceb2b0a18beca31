import type { Word } from '../../../english/words.js';
import type { WordScores } from '../../../models/encoder-interfaces.js';
import { sigmoid } from '../scores.js';
import type { Window } from './windows.js';

/** The places of a stretch's first and last word, counted from the start of the window's lead. */
export interface Span {
  first: number;
  last: number;
}

const MAX_SPAN_WORDS = 80;

/** A clause's words rise and fall together, so each is only part of a vote against the scores of its two ends. */
const WORD_WEIGHT = 0.4;
/** Doubtful clauses are cut too, since a second reading can still refuse them. In logits. */
export const LENIENCY = 1.2;
/** No word is so sure that it can drag in a fragment. */
const MOST_PER_WORD = 3;
/** A cut in the middle of running words costs this much, since most such cuts leave a fragment. */
const UNMARKED_END = 1.5;

const OPENING_MARK = /^\s?["'([*_,;—–…]$/;
const CLOSING_MARK = /^[.,;:!?)\]"'*_—–…]$|^\p{Extended_Pictographic}$/u;
const STOP = /^\s?[.,;:!?—–…(]$|^ -$/;
const STARTS_CLAUSE = /^\n|^ (?:[^\p{L}\p{N}]|(?:and|but|so|because|which|who|though|although|while|i)$)/iu;
/** Cut off, these would turn a guess into a fact. */
const HEDGE = /^ (?:think|guess|believe|reckon|suspect|maybe|perhaps|probably)$/i;
const NEEDS_MORE = /^ (?:a|an|the|my|our|your|and|or|but|of|because|than|if|i|we|very)$/;

/** The best set of whole stretches in a window. A cut never falls inside a literal such as `C:\x`, `O-` or `[::1]:80`. */
export function cutSpans({ lead, words }: Window, scores: WordScores): Span[] {
  const logit = (head: string, index: number): number => scores[head]?.[lead.length + index]?.[0] ?? 0;
  const inCode = insideBackticks(words);
  /** The score of a word that is inside a span and is neither of its ends. */
  const middles = words.map(
    (_, index) =>
      WORD_WEIGHT * Math.min(MOST_PER_WORD, logit('inside', index) + LENIENCY) +
      Math.log(sigmoid(-logit('opens', index)) * sigmoid(-logit('closes', index))),
  );

  // best[n] is the best reading of the first n words.
  const best: { score: number; spans: Span[] }[] = [{ score: 0, spans: [] }];
  for (const last of words.keys()) {
    let choice = best[last] as (typeof best)[number];
    const closing = inCode[last + 1] ? -Infinity : logit('closes', last) - costOfEnding(words, last);
    let sum = 0;
    for (let first = last; first >= 0 && last - first < MAX_SPAN_WORDS && closing > -Infinity; first--) {
      sum += middles[first] as number;
      const before = best[first] as (typeof best)[number];
      const score = before.score + sum + logit('opens', first) + closing;
      if (score > choice.score && !inCode[first] && canOpen(words, first))
        choice = {
          score,
          spans: [...before.spans, { first: lead.length + first, last: lead.length + last }],
        };
      if (followsGap(words, first)) break;
    }
    best.push(choice);
  }
  return best.at(-1)?.spans ?? [];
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
