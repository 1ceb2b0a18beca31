import { singular } from '../english/inflect.js';
import { is, says, type Token, until } from '../english/token.js';
import { UNITS } from '../vocabulary/nouns.js';
import { numberParts, termsOf } from './terms.js';

export interface Measure {
  /** `date`, `weekday`, `clock`, `number`, or what a unit measures. */
  type: string;
  tokens: Token[];
  value: string[];
}

export const TIMES: readonly string[] = ['date', 'weekday', 'clock'];

function typeAt(tokens: Token[], index: number): { type: string; end: number } | undefined {
  const token = tokens[index] as Token;
  if (/^(?:mon|tues|wednes|thurs|fri|satur|sun)days?\b(?! \d)/.test(token.word) && !/\d/.test(token.word))
    return { type: 'weekday', end: index + 1 };
  if (is(token, 'DATE')) return { type: 'date', end: index + 1 };
  if (is(token, 'CODE') && /^[^@\s]+@[\w-]+\.[a-z]/.test(token.word))
    return { type: 'email', end: index + 1 };
  if (says(token, 'noon midday midnight')) return { type: 'clock', end: index + 1 };
  if (
    says(token, 'a an') &&
    says(tokens[index - 1], 'after for is') &&
    UNITS.get(tokens[index + 1]?.word ?? '') === 'duration'
  )
    return { type: 'duration', end: index + 2 };
  if (says(token, 'once twice') && says(tokens[index + 1], 'a per'))
    return { type: 'number', end: index + 1 };
  if (!is(token, 'NUM') && !(is(token, 'CODE') && /^v\d/.test(token.word))) return undefined;

  const end = until(tokens, (next) => !is(next, 'NUM'), index);
  const follower = singular(tokens[end]?.word ?? '');
  const parts = numberParts(tokens[end - 1]?.word ?? '');
  if (/^[ap]m$/.test(follower)) return { type: 'clock', end: end + 1 };
  const attached = parts.map((part) => UNITS.get(singular(part))).find(Boolean);
  if (attached) return { type: attached, end };
  if (UNITS.has(follower)) return { type: UNITS.get(follower) ?? '', end: end + 1 };
  const isClock =
    /^\d\d?:\d\d|[ap]m$/.test(token.word) ||
    (says(tokens[index - 1], 'at') &&
      /^\d\d?(?:\.\d\d)?$/.test(token.word) &&
      !is(tokens[end], 'NOUN', 'NAME'));
  return { type: isClock ? 'clock' : 'number', end: Math.max(end, index + 1) };
}

/** The amounts and times among some tokens, one for each type. */
export function measuresOf(tokens: Token[]): Measure[] {
  const byType = new Map<string, Token[]>();
  for (let index = 0; index < tokens.length; ) {
    const found = typeAt(tokens, index);
    if (found) byType.set(found.type, [...(byType.get(found.type) ?? []), ...tokens.slice(index, found.end)]);
    index = found?.end ?? index + 1;
  }
  return [...byType].map(([type, tokens]) => ({
    type,
    tokens,
    value:
      type === 'money' || type === 'share'
        ? termsOf(tokens).filter((term) => /\d/.test(term))
        : [
            ...termsOf(tokens),
            ...tokens.filter((token) => says(token, 'once twice')).map(({ word }) => word),
          ],
  }));
}
