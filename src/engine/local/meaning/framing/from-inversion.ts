import { hasVerb, withMainVerb } from '../../../../english/clause.js';
import { nounPhraseAt } from '../../../../english/noun-phrase.js';
import { anyIs, except, is, isOwner, says, supplied, type Token } from '../../../../english/token.js';
import { HEADING, SUCCEEDING } from '../../../../english/vocabulary/verbs.js';
import { isParticular } from '../../../../english/word-classes.js';
import type { PlainClause } from './plain-clause.js';
import { matchVerb } from './verb-phrase.js';

/** Turns round a clause whose subject is the value: "Ubani is X's dentist" is "X's dentist is Ubani". */
export function fromInversion(clause: PlainClause): PlainClause | undefined {
  const { subject, rest } = clause;
  if (subject.length === 0 || subject.some(isOwner)) return undefined;
  const role = matchVerb(clause, SUCCEEDING)?.after;
  const headed = role ? undefined : fromHeading(clause);
  if (headed) return headed;

  const object = withoutAdverbs(rest);
  const isValue = subject.every(isParticular) || (isOwned(object) && !is(subject[0], 'DET', 'POSS', 'PRON'));
  if (!isValue) return undefined;
  if (role && isOwner(role[0])) {
    const undated = role.filter((token) => !is(token, 'DATE'));
    return { ...clause, subject: undated, verbs: [supplied('is', 'AUX')], rest: subject, begun: true };
  }
  if (!hasVerb(clause, 'be')) return undefined;
  if (says(object[0], 'home')) {
    const place = [supplied('in', 'PREP'), ...subject, ...except(rest, object)];
    return { ...clause, subject: [supplied('their', 'POSS'), ...object.slice(0, 1)], rest: place };
  }
  return isDefinite(object) && anyIs(object, 'NOUN')
    ? { ...clause, subject: object, rest: subject }
    : undefined;
}

/** "Ana leads the team" is "the team's lead is Ana". */
function fromHeading(clause: PlainClause): PlainClause | undefined {
  const heading = matchVerb(clause, HEADING);
  if (!heading) return undefined;
  const object = withoutAdverbs(heading.after);
  // "Ana owns horses" makes her the head of nothing.
  if (!isDefinite(object) && (heading.phrase === 'own' || !is(object[0], 'NOUN', 'NAME'))) return undefined;
  const role = supplied(HEADING.get(heading.phrase) ?? '', 'NOUN');
  return { ...withMainVerb(clause, supplied('is', 'AUX')), subject: [...object, role], rest: clause.subject };
}

function withoutAdverbs(tokens: Token[]): Token[] {
  return tokens.filter((token) => !is(token, 'ADV'));
}

function isOwned(object: Token[]): boolean {
  return isOwner(object[0]) || anyIs(nounPhraseAt(object), 'OF');
}

function isDefinite(object: Token[]): boolean {
  return isOwned(object) || says(object[0], 'the');
}
