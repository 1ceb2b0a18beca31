import type { Clause } from '../english/clause.js';
import { isNameLike } from '../english/noun-phrase.js';
import { is, says, type Token, trimPunctuation, until } from '../english/token.js';
import { SMALL_TALK } from '../vocabulary/discourse.js';

const CORRECTING =
  'typo correction sorry i meant mean make that it is should be have said actually no wait oops rather my bad hang on miscounted its';

function shapeOf(token: Token | undefined): string | undefined {
  if (is(token, 'DATE') || /days$/.test(token?.word ?? '')) return 'time';
  if (is(token, 'NUM')) return 'number';
  return token && isNameLike(token) ? 'name' : undefined;
}

/** Applies a bare correction ("typo, 74 Elm Road", "make that Thursday") to the clause before it. */
export function amend(previous: Clause, said: Token[]): Clause | undefined {
  const start = until(said, (token) => !says(token, CORRECTING) && !is(token, 'PUNCT', 'PREP'));
  const denial = until(said, (token) => is(token, 'NOT'), start);
  // In "make that 15k for the wedding", the rest only says which.
  const end = is(said[start], 'NUM') ? until(said, (token) => says(token, 'for'), start) : said.length;
  const value = trimPunctuation(said.slice(start, Math.min(denial, end)));
  const wrong = said[denial + 1];
  if (
    value.length === 0 ||
    value.length > 6 ||
    SMALL_TALK.has(value[0]?.word ?? '') ||
    value.some((token) => is(token, 'AUX', 'PRON'))
  )
    return undefined;

  const shape = shapeOf(value[0]);
  for (const part of ['rest', 'subject'] as const) {
    const tokens = previous[part];
    let from = wrong ? tokens.findIndex(({ word }) => word === wrong.word) : -1;
    if (from < 0) from = tokens.findIndex((token) => shape && shapeOf(token) === shape);
    if (from < 0 && !shape && is(value[0], 'NOUN') && is(tokens.at(-1), 'NOUN') && part === 'rest')
      from = tokens.length - 1;
    if (from < 0) continue;
    // The new value takes the place of as much of the old one as it repeats or resembles.
    const shapes = new Set(value.map(shapeOf));
    const end = until(
      tokens,
      (token) =>
        !value.some(({ word }) => word === token.word) && !(shapeOf(token) && shapes.has(shapeOf(token))),
      from + 1,
    );
    return {
      ...previous,
      [part]: [
        ...tokens.slice(0, from),
        ...value.map((token, index) => (index === 0 ? { ...token, glued: false } : token)),
        ...tokens.slice(end),
      ],
    };
  }
  return undefined;
}
