import { baseOf, is, isNominal, says, type Token, until } from '../../../../english/tokens.js';
import { CHANGING } from '../../../../english/vocabulary.js';
import type { Question } from '../read-question.js';
import { termsOf } from '../terms.js';

const TIMELY = ['date', 'time', 'duration', 'frequency'];

/**
 * The tokens of a span as a person would give them: no path, number or phrase cut in two, and no words that only
 * repeat the question or say when.
 */
export function tidySpan(question: Question, tokens: Token[], from: number, to: number): Token[] {
  let first = until(tokens, ({ end }) => end > from);
  let last = until(tokens, ({ start }) => start >= to, first);
  if (question.form === 'frequency' && says(tokens[first - 1], 'every each')) first--;
  while (
    last > first &&
    is(tokens[last - 1], 'ADJ', 'POSS', 'OF', 'DET') &&
    (is(tokens[last], 'ADJ') || isNominal(tokens[last]))
  )
    last++;

  const span = sideOfChange(question, tokens, first, last);
  const dated = TIMELY.includes(question.form)
    ? -1
    : span.findIndex((token, index) => index > 0 && is(token, 'DATE'));
  const undated = dated > 0 && until(span, isNominal, dated) === span.length ? span.slice(0, dated) : span;
  const rest =
    question.form === 'choice'
      ? undated
      : withoutPredicate(question, undated.slice(restated(question, undated)));
  const isLoose = (token: Token): boolean => is(token, 'CONJ', 'PUNCT') && !/[%$£€)]/.test(token.word);
  const end = rest.findLastIndex((token) => !isLoose(token) && !is(token, 'PREP', 'DET', 'SUB'));
  return rest.slice(
    until(rest, (token) => !isLoose(token)),
    end + 1,
  );
}

/** Of "switched from coffee to tea", the present wants only "tea", and the past before it only "coffee". */
function sideOfChange({ outlook }: Question, tokens: Token[], first: number, last: number): Token[] {
  const from = tokens.findIndex((token) => says(token, 'from'));
  const to = until(tokens, (token) => says(token, 'to'), from + 1);
  const changes = tokens
    .slice(0, Math.max(0, from))
    .some((token) => is(token, 'VERB') && CHANGING.has(baseOf(token.word)));
  const spansBoth = changes && first < to && to < last - 1;
  if (!spansBoth || outlook === 'past') return tokens.slice(first, last);
  return outlook === 'present' ? tokens.slice(to + 1, last) : tokens.slice(Math.max(first, from + 1), to);
}

/** How many tokens say the question again before its answer begins: "The docs are" in "The docs are at /help". */
function restated({ text, speakers }: Question, span: Token[]): number {
  const asked = new Set(termsOf(`${text} ${speakers.join(' ')} user team`));
  const news = until(
    span,
    (token) => is(token, 'NOT') || termsOf(token.text).some((term) => !asked.has(term)),
  );
  const verb = span.slice(0, news).findLastIndex((token) => is(token, 'VERB', 'AUX'));
  return verb < 0 || is(span[news], 'NOT') ? 0 : until(span, (token) => !is(token, 'PREP'), verb + 1);
}

/** Asked who went, "Ana" is enough of "Ana went to Lisbon". */
function withoutPredicate({ form, text }: Question, span: Token[]): Token[] {
  const [, verb] = /^who (\p{L}+)/iu.exec(text) ?? [];
  const place = span.findIndex((token) => token.word === verb?.toLowerCase());
  return form === 'who' && place > 0 ? span.slice(0, place) : span;
}
