import { categorized } from '../../../../english/categorized.js';
import { type Clause, hasVerb, verbOf } from '../../../../english/clause.js';
import { singular } from '../../../../english/inflect.js';
import { endOfNounPhrase, nounPhraseAt, withArticle } from '../../../../english/noun-phrase.js';
import { parseClause } from '../../../../english/parsing/parse-clause.js';
import {
  anyIs,
  anySays,
  is,
  isIn,
  says,
  supplied,
  type Token,
  takeUntil,
  trimPunctuation,
} from '../../../../english/token.js';
import { PERSONAL_CATEGORIES } from '../../../../english/vocabulary/categories.js';
import { BELONGINGS, DWELLINGS, OCCUPATIONS, ON_SCREEN } from '../../../../english/vocabulary/nouns.js';
import { PLACE_PREPOSITIONS } from '../../../../english/vocabulary/verbs.js';
import { isCompanion, isEmailAddress, isHealthWord, isNameLike } from '../../../../english/word-classes.js';
import { compose } from './compose.js';

/** A phrase that starts with "my", in its sentence. */
interface Owned {
  before: Token[];
  phrase: Token[];
  after: Token[];
}

/** Facts that a question or a request takes for granted. */
export function asidesOf(tokens: Token[]): Clause[] {
  return tokens.flatMap((token, index) => {
    const next = tokens[index + 1];
    if (says(token, 'where') && says(next, 'i we'))
      return whereabouts(tokens.slice(0, index), tokens.slice(index + 1)) ?? [];
    if (says(token, 'as being') && says(next, 'a an')) return ownRole(tokens, index) ?? [];
    const isNewlyOwned =
      says(token, 'the') && says(next, 'new') && says(tokens[index + 2], 'job boss flat house car');
    if (!says(token, 'my our') && !isNewlyOwned) return [];

    const end = endOfNounPhrase(tokens, index);
    const phrase = [isNewlyOwned ? supplied('my', 'POSS') : token, ...tokens.slice(index + 1, end)];
    const owned = { before: tokens.slice(0, index), phrase, after: tokens.slice(end) };
    return namedCompanion(owned) ?? apposed(owned) ?? dwelling(owned) ?? possession(owned) ?? [];
  });
}

/** The name or literal that the tokens start with. */
function nameAtStart(tokens: Token[]): Token[] {
  return takeUntil(tokens, (token, index) => !isNameLike(token) && !(index > 0 && is(token, 'NUM')));
}

function nameAtEnd(tokens: Token[]): Token[] {
  return nameAtStart(tokens.toReversed()).reverse();
}

/** "my wife Ottilie" */
function namedCompanion({ phrase }: Owned): Clause | undefined {
  const role = phrase.findLastIndex(isCompanion);
  const name = nameAtStart(phrase.slice(role + 1));
  return role > 0 && name.length > 0 && !is(name[0], 'CODE')
    ? compose(phrase.slice(0, role + 1), 'is called', name)
    : undefined;
}

/** A phrase with its name or address beside it. */
function apposed(owned: Owned): Clause | undefined {
  const { phrase, after } = owned;
  const head = phrase.at(-1);
  const isInHand = isIn(head, ON_SCREEN) && !isIn(head, BELONGINGS);
  if (isInHand || !(is(head, 'NOUN') || isIn(head, OCCUPATIONS))) return undefined;
  const address = says(head, 'email address') ? after.find(isEmailAddress) : undefined;
  const name = nameAfter(owned) ?? (address ? [address] : nameBefore(owned));
  return name && compose(phrase, isCompanion(head) ? 'is called' : 'is', name);
}

/** "my employer, Harrowgate", "my bank, which is Monzo" */
function nameAfter({ phrase, after }: Owned): Token[] | undefined {
  const head = phrase.at(-1) as Token;
  if (!says(after[0], ', ( :') || singular(head.word) !== head.word) return undefined;
  const from = says(after[1], 'which') && says(after[2], 'is') ? 3 : 1;
  const name = nameAtStart(after.slice(from));
  if (name.length === 0 || is(name[0], 'QUOTE')) return undefined;
  const following = after.slice(from + name.length, from + name.length + 2);
  // In "my sister, Ana and Bo" the name is another guest.
  if (isCompanion(head)) return anySays(following, 'and') ? undefined : name;
  const isSetOff = following.length === 0 || is(following[0], 'PUNCT') || says(after[0], '(');
  return isSetOff || says(phrase[1], 'new') ? name : undefined;
}

/** "Dr Vos (my dentist)", "Ana as my coach" */
function nameBefore({ before, after }: Owned): Token[] | undefined {
  const name = says(before.at(-1), ', ( as') ? nameAtEnd(before.slice(0, -1)) : [];
  const startsClause = says(after[0], 'and') && is(after[1], 'PRON') && !says(after[1], 'i me');
  const isSetOff = after.length === 0 || says(after[0], ', )') || says(before.at(-1), 'as') || startsClause;
  return name.length > 0 && isSetOff ? name : undefined;
}

/** "my flat in Porto" */
function dwelling({ phrase, after }: Owned): Clause | undefined {
  const place = says(after[0], 'in') ? nameAtStart(after.slice(1)) : [];
  const isHome = phrase.every((token) => says(token, 'my our new') || isIn(token, DWELLINGS));
  return isHome && place.length > 0 ? compose(phrase, 'is in', place) : undefined;
}

/** "my nut allergy", "my Subaru Outback" */
function possession({ phrase }: Owned): Clause | undefined {
  const thing = phrase.slice(1);
  const head = thing.at(-1);
  if (anyIs(thing, 'OF') || anySays(thing, 'old first last')) return undefined;
  if (isHealthWord(head) && !says(head, 'medication surgery diagnosis mg'))
    return compose(
      'I have',
      says(head, 'allergy intolerance injury wheelchair pacemaker') ? withArticle(thing) : thing,
    );
  const isMake =
    thing.every((token) => is(token, 'NAME', 'NUM')) &&
    categorized(thing).some(({ category }) => PERSONAL_CATEGORIES.has(category));
  return isMake ? compose('I have', withArticle(thing)) : undefined;
}

/** "as a nurse I work nights", but not "act as a nurse" */
function ownRole(tokens: Token[], at: number): Clause | undefined {
  const role = nounPhraseAt(tokens, at + 1);
  if (!isIn(role.at(-1), OCCUPATIONS)) return undefined;
  const isOwn = says(tokens[at + 1 + role.length], 'i') || anySays(tokens.slice(0, at), 'my me');
  const mayBeAnothers = tokens.some(isCompanion) || anySays(tokens, 'you act treat');
  return isOwn && !mayBeAnothers ? compose('I am', role) : undefined;
}

/** "in Duluth, where I've lived all my life" */
function whereabouts(before: Token[], after: Token[]): Clause | undefined {
  const place = nameAtEnd(trimPunctuation(before));
  const clause = parseClause(takeUntil(after, (token) => is(token, 'PUNCT')));
  if (place.length === 0 || !hasVerb(clause, 'live work study')) return undefined;
  return compose(
    clause.subject,
    clause.verbs,
    PLACE_PREPOSITIONS.get(verbOf(clause)) ?? 'in',
    place,
    clause.rest,
  );
}
