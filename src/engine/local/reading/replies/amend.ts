import type { Clause } from '../../../../english/clause.js';
import {
  anyIs,
  is,
  isIn,
  says,
  spaced,
  type Token,
  trimPunctuation,
  until,
} from '../../../../english/token.js';
import { CORRECTING, SMALL_TALK } from '../../../../english/vocabulary/discourse.js';
import { isNameLike, isWeekdays } from '../../../../english/word-classes.js';

/** More words than this are a statement of their own. */
const LONGEST_VALUE = 6;

/** Applies a bare correction ("typo, 74 Elm Road", "make that Thursday") to the clause before it. */
export function amend(previous: Clause, said: Token[]): Clause | undefined {
  const start = until(said, (token) => !isIn(token, CORRECTING) && !is(token, 'PUNCT', 'PREP'));
  const denial = until(said, (token) => is(token, 'NOT'), start);
  // In "make that 15k for the wedding", the rest only says which.
  const end = is(said[start], 'NUM') ? until(said, (token) => says(token, 'for'), start) : said.length;
  const value = trimPunctuation(said.slice(start, Math.min(denial, end)));
  const isValue = value.length > 0 && value.length <= LONGEST_VALUE && !anyIs(value, 'AUX', 'PRON');
  if (!isValue || isIn(value[0], SMALL_TALK)) return undefined;

  const { subject, rest } = previous;
  const wrong = said[denial + 1];
  const isNounForNoun = !shapeOf(value[0]) && is(value[0], 'NOUN') && is(rest.at(-1), 'NOUN');
  const inRest = findOldValue(rest, value, wrong) ?? (isNounForNoun ? rest.length - 1 : undefined);
  if (inRest !== undefined) return { ...previous, rest: replaceAt(rest, inRest, value) };
  const inSubject = findOldValue(subject, value, wrong);
  return inSubject === undefined ? undefined : { ...previous, subject: replaceAt(subject, inSubject, value) };
}

function shapeOf(token: Token | undefined): 'time' | 'number' | 'name' | undefined {
  if (is(token, 'DATE') || isWeekdays(token)) return 'time';
  if (is(token, 'NUM')) return 'number';
  return isNameLike(token) ? 'name' : undefined;
}

/** The word that the speaker calls wrong, or else the first of the new value's shape. */
function findOldValue(tokens: Token[], value: Token[], wrong: Token | undefined): number | undefined {
  const shape = shapeOf(value[0]);
  return [
    tokens.findIndex(({ word }) => word === wrong?.word),
    tokens.findIndex((token) => shape && shapeOf(token) === shape),
  ].find((index) => index >= 0);
}

/** The new value takes the place of as much of the old one as it repeats or resembles. */
function replaceAt(tokens: Token[], from: number, value: Token[]): Token[] {
  const resembles = (old: Token): boolean =>
    value.some((token) => token.word === old.word || (shapeOf(old) && shapeOf(old) === shapeOf(token)));
  const end = until(tokens, (token) => !resembles(token), from + 1);
  return [...tokens.slice(0, from), ...spaced(value), ...tokens.slice(end)];
}
