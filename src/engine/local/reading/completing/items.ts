import { type Clause, tokensOf } from '../../../../english/clause.js';
import { endOfNounPhrase } from '../../../../english/noun-phrase.js';
import { is, says, type Token, until, wording } from '../../../../english/token.js';
import { LIST_ATTRIBUTES } from '../../../../english/vocabulary/attributes.js';

/** "Allergic to peanuts and shellfish" is two facts, so that taking one back leaves the other. */
export function itemsOf(clause: Clause): Clause[] {
  const { rest } = clause;
  const start = says(rest[1], 'to in') ? 2 : 0;
  const opening = wording(tokensOf({ ...clause, subject: [], rest: rest.slice(0, start) }));
  if (!Object.values(LIST_ATTRIBUTES).some((words) => words.test(opening))) return [clause];

  const items: Token[][] = [];
  for (let from = start; from < rest.length; ) {
    const end = endOfNounPhrase(rest, from);
    if (end === from || (end < rest.length && !says(rest[end], ', and'))) return [clause];
    items.push(rest.slice(from, end));
    from = until(rest, (token) => !is(token, 'PUNCT', 'CONJ'), end);
  }
  const isList = rest.some((token) => says(token, 'and'));
  return isList ? items.map((item) => ({ ...clause, rest: [...rest.slice(0, start), ...item] })) : [clause];
}
