import { hasForm } from '../inflect.js';
import { is, says, type Token, until } from '../token.js';

/** Where the words that come before a clause's subject end: "On Saturdays", "These days", "When I was small,". */
export function endOfLead(tokens: Token[]): number {
  const [first, second, third] = tokens;
  const isTimeOfWeek =
    is(first, 'DATE', 'NOUN', 'NAME') && says(second, 'mornings afternoons evenings nights');
  if (isTimeOfWeek && says(third, 'i we')) return 2;
  if (is(first, 'DATE')) {
    const isInSubject = is(second, 'NOUN', 'AUX', 'OF');
    if (isInSubject) return 0;
    return is(second, 'PUNCT') ? 2 : 1;
  }
  if (!opensLead(first, second)) return 0;

  const adverbs = is(first, 'ADV') ? 1 : 0;
  const comma = until(tokens, (token) => says(token, ', :'));
  const subject = until(tokens, (_, index) => startsMainClause(tokens, index), 2 - adverbs);
  if (comma <= subject && comma < tokens.length) return comma + 1;
  return subject < tokens.length ? subject : adverbs;
}

function opensLead(first: Token | undefined, second: Token | undefined): boolean {
  if (is(first, 'PREP', 'SUB') || says(first, 'when once every each') || says(second, 'days forward'))
    return true;
  return is(first, 'ADV') && !is(second, 'VERB', 'AUX', 'ADJ', 'PREP', 'ADV');
}

function startsMainClause(tokens: Token[], index: number): boolean {
  const [previous, token] = [tokens[index - 1], tokens[index]];
  // "These days", "going forward" and "from now on" are whole in themselves.
  if (index === 2 && says(tokens[1], 'days forward')) return true;
  if (index === 3 && says(tokens[1], 'now')) return true;
  if (says(token, 'do')) return says(tokens[index + 1], 'not');
  if (says(token, 'i we') && is(previous, 'VERB')) return true;
  if (says(token, 'my our') && is(tokens[0], 'PREP') && hasForm(previous, 'past')) return true;
  const isGoverned = is(previous, 'PREP', 'VERB', 'AUX', 'CONJ', 'SUB', 'WH') || says(previous, 'time all');
  return !isGoverned && says(token, 'i we he she they you my our the please always never every all');
}
