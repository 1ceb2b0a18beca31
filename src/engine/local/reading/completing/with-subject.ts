import { namesAlternative } from '../../../../english/categorized.js';
import { type Clause, finiteOf } from '../../../../english/clause.js';
import { hasForm } from '../../../../english/inflect.js';
import { isNounPhrase } from '../../../../english/noun-phrase.js';
import {
  anySays,
  is,
  isIn,
  oneOf,
  says,
  supplied,
  type Token,
  takeUntil,
  until,
} from '../../../../english/token.js';
import { BEFALLING, DESCRIBING, HUMAN_VERBS } from '../../../../english/vocabulary/verbs.js';
import { isNameLike } from '../../../../english/word-classes.js';
import type { Utterance } from '../splitting/utterance.js';
import { compose } from './compose.js';

/** Gives "moved to Leeds" its subject: that of the clause before, the person last mentioned, or the speaker. */
export function withSubject(utterance: Utterance, previous?: Clause, person?: Token[]): Clause | undefined {
  const { clause, opening } = utterance;
  const finite = finiteOf(clause) as Token;
  if (says(clause.verbs[0], 'not') && !hasForm(finite, 'ing')) return undefined;
  if (says(finite, 'being'))
    return compose(
      'I am',
      takeUntil(clause.rest, (token) => is(token, 'AUX', 'VERB', 'PUNCT', 'PRON')),
    );
  if (isOwnSubject(clause) || describesSomethingElse(utterance) || (!previous && isListItem(utterance)))
    return undefined;

  const shared = sharedSubject(utterance, previous);
  const isAnothers = shared !== undefined && !says(shared[0], 'i we');
  if (isAnothers && opening[0] === ',' && !hasForm(finite, 'third') && !is(finite, 'AUX')) return undefined;
  // "Lives in Leeds" can't be about the speaker, so it is about whoever was last mentioned.
  const isOfPerson =
    !isAnothers && hasForm(finite, 'third') && isIn(finite, HUMAN_VERBS) && !namesAlternative(person ?? []);
  const subject = (isOfPerson ? person : undefined) ?? shared ?? [supplied('I', 'PRON')];
  const isSelf = says(subject[0], 'i we');
  const disagrees = hasForm(finite, 'third') || (says(finite, 'are were') && says(subject[0], 'i'));
  if (isSelf && disagrees) return undefined;

  const helper = missingHelper(finite, clause.rest[0], isSelf);
  const verbs = clause.verbs.map((token) => ({ ...token, text: token.word }));
  return { ...clause, subject, verbs: helper ? [supplied(helper, 'AUX'), ...verbs] : verbs };
}

function sharedSubject({ clause, opening }: Utterance, previous: Clause | undefined): Token[] | undefined {
  const goesOn = opening.some((word) => oneOf(word, 'and but ,')) || isIn(finiteOf(clause), HUMAN_VERBS);
  return goesOn && !says(previous?.subject[0], 'it that this there') ? previous?.subject : undefined;
}

function missingHelper(verb: Token, next: Token | undefined, isSelf: boolean): string | undefined {
  if (hasForm(verb, 'ing') || (isIn(verb, DESCRIBING) && is(next, 'PREP'))) return isSelf ? 'am' : 'is';
  if (isIn(verb, BEFALLING) && !is(next, 'DET', 'POSS')) return 'was';
  if (hasForm(verb, 'participle')) return isSelf ? 'have' : 'has';
  return undefined;
}

/** In "growing up on a farm teaches you", the first verb is part of the subject. */
function isOwnSubject(clause: Clause): boolean {
  if (!hasForm(finiteOf(clause), 'ing')) return false;
  const rest = takeUntil(clause.rest, (token) => is(token, 'SUB') || says(token, 'i we and'));
  const isTensedVerb = (token: Token): boolean =>
    says(token, 'would can sounds seems feels') || (is(token, 'VERB', 'AUX') && hasForm(token, 'third'));
  return rest.some(
    (token, index) => index > 0 && isTensedVerb(token) && !says(rest[index - 1], 'who that which it he she'),
  );
}

/** "Just like the manual says", "based on a true story", ", priced at $25" and ", mostly stacked bars" */
function describesSomethingElse({ clause, opening: [joiner] }: Utterance): boolean {
  const { verbs, rest } = clause;
  const finite = finiteOf(clause);
  if (says(finite, 'like')) return !says(verbs[0], 'really still do');
  const isQualified = verbs.length > 1 && !says(verbs[0], 'just finally recently still also');
  if (joiner === ',' && isQualified && !is(finite, 'AUX') && !hasForm(finite, 'base')) return true;
  if (!hasForm(finite, 'past', 'participle')) return false;
  if (namesAgent(rest) && !isIn(finite, DESCRIBING) && !isIn(finite, BEFALLING)) return true;
  if (!is(rest[0], 'PREP') || says(rest[0], 'to in')) return false;
  if (says(finite, 'based')) return says(rest[0], 'on');
  return oneOf(joiner, ', ( – — -') && !rest.slice(1, 3).some(isNameLike);
}

/** "Serviced every May by Hendry" has a doer and no object, so it is passive. */
function namesAgent(rest: Token[]): boolean {
  const by = until(rest, (token) => says(token, 'by'));
  const hasNoObject = is(rest[0], 'PREP', 'ADV', 'DATE') || says(rest[0], 'every');
  return hasNoObject && is(rest[by + 1], 'NAME') && !anySays(rest.slice(0, by), 'to');
}

/** "..., personalized delivery, ..." */
function isListItem({ clause: { verbs, rest }, opening }: Utterance): boolean {
  const [verb] = verbs;
  const mayBeAdjective =
    verbs.length === 1 && hasForm(verb, 'past') && !says(verb, 'quit stopped started got went had');
  const isBareNoun = is(rest[0], 'NOUN', 'ADJ') && !isNameLike(rest[0]) && isNounPhrase(rest);
  return oneOf(opening[0], ', and') && mayBeAdjective && isBareNoun;
}
