import { type Clause, hasVerb, isNegated, isReport, tokensOf } from '../../../../english/clause.js';
import { participleOf } from '../../../../english/inflect.js';
import { isNounPhrase, nounPhraseAt } from '../../../../english/noun-phrase.js';
import { parseClause } from '../../../../english/parsing/parse-clause.js';
import { is, reworded, says, startsInfinitive, supplied, wording } from '../../../../english/token.js';
import { byPhrase } from '../../../../english/vocabulary/lists.js';
import { compose } from '../completing/compose.js';
import { isSeveral } from './antecedent.js';
import type { Referents } from './referents.js';

/** "It" in "it is hard to say" or "it takes an hour" stands for nothing. */
export function hasEmptyIt(clause: Clause): boolean {
  const { subject, verbs, rest } = clause;
  if (!says(subject[0], 'it')) return false;
  const pointsAhead = rest.some(
    (token, index) => says(token, 'that how when if') || startsInfinitive(rest, index),
  );
  const tellsTime = hasVerb(clause, 'be') && (says(verbs.at(-1), 'been') || says(rest[0], 'my our'));
  return pointsAhead || tellsTime || hasVerb(clause, 'seem sound look feel take depend rain help make come');
}

/** "It's my birthday tomorrow" dates the birthday. */
export function datedOccasion({ subject, verbs, rest }: Clause): Clause | undefined {
  const occasion = rest.slice(0, -1);
  const isDated =
    says(subject[0], 'it') && says(rest[0], 'my our') && is(rest.at(-1), 'DATE') && isNounPhrase(occasion);
  return isDated ? compose(occasion, verbs, rest.slice(-1)) : undefined;
}

const LINKS = byPhrase({ at: 'when', in: 'where', '': 'what, who' });

/** "..., that's my pottery night" and "..., that's what I drive" say what the value just named is. */
export function identified({ subject, verbs, rest }: Clause, { value }: Referents): Clause | undefined {
  if (!value || wording(subject) !== 'that' || wording(verbs) !== 'is') return undefined;
  if (says(rest[0], 'my our') && isNounPhrase(rest)) return compose(rest, verbs, value);
  const link = LINKS.get(rest[0]?.word ?? '');
  if (link === undefined) return undefined;
  const inner = parseClause(rest.slice(1));
  if (!says(inner.subject[0], 'i we my our') || inner.rest.length > 1) return undefined;
  return compose(tokensOf(inner), inner.rest.length > 0 ? '' : link, value);
}

/** "They extended the deadline" says nothing of who did, so it is "the deadline was extended". */
export function withoutAgent(clause: Clause): Clause | undefined {
  const [verb, first] = [clause.verbs.at(-1), clause.rest[0]];
  if (!verb || !first || !says(first, 'me us the my our')) return undefined;
  if (!isReport(clause) || isNegated(clause) || hasVerb(clause, 'be have get')) return undefined;
  const object = says(first, 'me us') ? [reworded(first, 'I')] : nounPhraseAt(clause.rest);
  const verbs = [
    supplied(isSeveral(object) ? 'were' : 'was', 'AUX'),
    reworded(verb, participleOf(verb.word)),
  ];
  return { ...clause, subject: object, verbs, rest: clause.rest.slice(object.length) };
}
