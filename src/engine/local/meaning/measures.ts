import { singular } from '../../../english/inflect.js';
import { is, oneOf, says, type Token, until } from '../../../english/token.js';
import { UNITS } from '../../../english/vocabulary/nouns.js';
import { isEmailAddress } from '../../../english/word-classes.js';
import { numberParts, termsOf } from './terms.js';

export interface Measure {
  /** `date`, `weekday`, `clock`, `email`, `number`, or what a unit measures. */
  type: string;
  tokens: Token[];
  value: string[];
}

/** A measure's type, and the index after its last token. */
type Extent = { type: string; end: number };

export function isTimeType(type: string): boolean {
  return oneOf(type, 'date weekday clock');
}

/** Whether values of two types can compete. A bare number may be a price, an hour or a weight. */
export function areComparable(a: string, b: string): boolean {
  return a === b || ([a, b].includes('number') && [a, b].some((type) => oneOf(type, 'money clock mass')));
}

export function isMeasure(token: Token | undefined): boolean {
  return token !== undefined && measureAt([token], 0) !== undefined;
}

/** The amounts and times among some tokens, one for each type. */
export function measuresOf(tokens: Token[]): Measure[] {
  const byType = new Map<string, Token[]>();
  for (let index = 0; index < tokens.length; ) {
    const found = measureAt(tokens, index);
    if (found) byType.set(found.type, [...(byType.get(found.type) ?? []), ...tokens.slice(index, found.end)]);
    index = found?.end ?? index + 1;
  }
  return [...byType].map(([type, measured]) => ({
    type,
    tokens: measured,
    value: valueOfMeasure(type, measured),
  }));
}

/** "£950" and "950 quid" are one value. */
function valueOfMeasure(type: string, tokens: Token[]): string[] {
  if (oneOf(type, 'money share')) return termsOf(tokens).filter((term) => /\d/.test(term));
  return [...termsOf(tokens), ...tokens.filter((token) => says(token, 'once twice')).map(({ word }) => word)];
}

function measureAt(tokens: Token[], index: number): Extent | undefined {
  const [previous, token, next] = [tokens[index - 1], tokens[index] as Token, tokens[index + 1]];
  const end = index + 1;
  if (/^(?:mon|tues|wednes|thurs|fri|satur|sun)days?\b\D*$/.test(token.word)) return { type: 'weekday', end };
  if (is(token, 'DATE')) return { type: 'date', end };
  if (isEmailAddress(token)) return { type: 'email', end };
  if (says(token, 'noon midday midnight')) return { type: 'clock', end };
  if (says(token, 'once twice') && says(next, 'a per')) return { type: 'number', end };
  if (says(token, 'a an') && says(previous, 'after for is') && UNITS.get(next?.word ?? '') === 'duration')
    return { type: 'duration', end: end + 1 };
  if (is(token, 'CODE') && /^v\d/.test(token.word)) return { type: 'number', end };
  return is(token, 'NUM') ? amountAt(tokens, index) : undefined;
}

function amountAt(tokens: Token[], index: number): Extent {
  const end = until(tokens, (token) => !is(token, 'NUM'), index);
  const follower = singular(tokens[end]?.word ?? '');
  if (oneOf(follower, 'am pm')) return { type: 'clock', end: end + 1 };
  const attached = numberParts(tokens[end - 1]?.word ?? '')
    .map((part) => UNITS.get(singular(part)))
    .find(Boolean);
  if (attached) return { type: attached, end };
  const following = UNITS.get(follower);
  if (following) return { type: following, end: end + 1 };

  const number = tokens[index]?.word ?? '';
  const isHour =
    says(tokens[index - 1], 'at') && /^\d\d?(?:\.\d\d)?$/.test(number) && !is(tokens[end], 'NOUN', 'NAME');
  return { type: isHour || /^\d\d?:\d\d|[ap]m$/.test(number) ? 'clock' : 'number', end };
}
