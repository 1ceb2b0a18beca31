import { type Clause, parseClause } from '../english/clause.js';
import { baseOf, singular } from '../english/inflect.js';
import { categorized, endOfNounPhrase, isCompanion, isNameLike } from '../english/noun-phrase.js';
import { is, says, supplied, type Token, trimPunctuation, until } from '../english/token.js';
import { PERSONAL_CATEGORIES } from '../vocabulary/categories.js';
import { BELONGINGS, DWELLINGS, HEALTH, OCCUPATIONS, ON_SCREEN } from '../vocabulary/nouns.js';
import { compose } from './compose.js';

/** A phrase that starts with "my", in its sentence. */
interface Owned {
  before: Token[];
  phrase: Token[];
  after: Token[];
}

/** The name or literal that the tokens start with. */
function nameAt(tokens: Token[]): Token[] {
  return tokens.slice(
    0,
    until(tokens, (token, index) => !isNameLike(token) && !(index > 0 && is(token, 'NUM'))),
  );
}

/** "my wife Ottilie" */
function namedCompanion({ phrase }: Owned): Clause | undefined {
  const role = phrase.findLastIndex(isCompanion);
  const name = nameAt(phrase.slice(role + 1));
  return role > 0 && name.length > 0 && !is(name[0], 'CODE')
    ? compose(phrase.slice(0, role + 1), 'is called', name)
    : undefined;
}

/** "my employer, Harrowgate", "my bank, which is Monzo" and "Dr Vos (my dentist)" */
function apposed({ before, phrase, after }: Owned): Clause | undefined {
  const head = phrase.at(-1);
  const noun = head?.word ?? '';
  if (!(is(head, 'NOUN') || OCCUPATIONS.has(noun)) || (ON_SCREEN.has(noun) && !BELONGINGS.has(noun)))
    return undefined;
  const verb = isCompanion(head) ? 'is called' : 'is';
  if (says(after[0], ', ( :')) {
    const from = says(after[1], 'which') && says(after[2], 'is') ? 3 : 1;
    const name = nameAt(after.slice(from));
    const next = after[from + name.length];
    // In "my sister, Ana and Bo" the name is another guest.
    if (
      name.length > 0 &&
      !is(name[0], 'QUOTE') &&
      (!next || is(next, 'PUNCT') || isCompanion(head) || says(after[0], '(') || says(phrase[1], 'new')) &&
      !(
        isCompanion(head) &&
        after.slice(from + name.length, from + name.length + 2).some((token) => says(token, 'and'))
      ) &&
      !isSeveral(head)
    )
      return compose(phrase, verb, name);
  }
  const address = after.find((token) => is(token, 'CODE') && token.word.includes('@'));
  if (address && says(head, 'email address')) return compose(phrase, 'is', [address]);
  const name = nameAt(before.slice(0, -1).reverse()).reverse();
  const closes =
    after.length === 0 ||
    says(after[0], ', )') ||
    says(before.at(-1), 'as') ||
    (says(after[0], 'and') && is(after[1], 'PRON') && !says(after[1], 'i me'));
  return says(before.at(-1), ', ( as') && name.length > 0 && closes ? compose(phrase, verb, name) : undefined;
}

function isSeveral(noun: Token | undefined): boolean {
  return noun !== undefined && singular(noun.word) !== noun.word;
}

/** "my flat in Porto" */
function dwelling({ phrase, after }: Owned): Clause | undefined {
  const place = says(after[0], 'in') ? nameAt(after.slice(1)) : [];
  const isOwn = phrase.every((token) => says(token, 'my our new') || DWELLINGS.has(token.word));
  return isOwn && place.length > 0 ? compose(phrase, 'is in', place) : undefined;
}

/** "my nut allergy", "my Subaru Outback" */
function possession({ phrase }: Owned): Clause | undefined {
  const thing = phrase.slice(1);
  const head = thing.at(-1);
  if (thing.some((token) => is(token, 'OF') || says(token, 'old first last'))) return undefined;
  if (HEALTH.has(head?.word ?? '') && !says(head, 'medication surgery diagnosis mg'))
    return compose(
      /(?:allergy|intolerance|injury|chair|maker)$/.test(head?.word ?? '') ? 'I have a' : 'I have',
      thing,
    );
  const isMake =
    thing.every((token) => is(token, 'NAME', 'NUM')) &&
    categorized(thing).some(({ category }) => PERSONAL_CATEGORIES.has(category));
  return isMake
    ? compose(/^[aeiou]/.test(thing[0]?.word ?? '') ? 'I have an' : 'I have a', thing)
    : undefined;
}

/** "in Duluth, where I've lived all my life" */
function whereabouts(before: Token[], after: Token[]): Clause | undefined {
  const place = nameAt(trimPunctuation(before).reverse()).reverse();
  const { subject, verbs, rest } = parseClause(
    after.slice(
      0,
      until(after, (token) => is(token, 'PUNCT')),
    ),
  );
  const link = { live: 'in', work: 'at', study: 'at' }[baseOf(verbs.at(-1)?.word ?? '')];
  return place.length > 0 && typeof link === 'string'
    ? compose(subject, verbs, link, place, rest)
    : undefined;
}

/** Facts that a question or a request takes for granted. */
export function asidesOf(tokens: Token[]): Clause[] {
  return tokens.flatMap((token, index) => {
    const isOwned =
      says(token, 'my our') ||
      (says(token, 'the') &&
        says(tokens[index + 1], 'new') &&
        says(tokens[index + 2], 'job boss flat house car'));
    const end = endOfNounPhrase(tokens, says(token, 'as being') ? index + 1 : index);
    if (says(token, 'where') && says(tokens[index + 1], 'i we'))
      return whereabouts(tokens.slice(0, index), tokens.slice(index + 1)) ?? [];
    if (
      says(token, 'as being') &&
      says(tokens[index + 1], 'a an') &&
      OCCUPATIONS.has(tokens[end - 1]?.word ?? '')
    ) {
      const isOwnRole =
        (says(tokens[end], 'i') || tokens.slice(0, index).some((word) => says(word, 'my me'))) &&
        !tokens.some((word) => isCompanion(word) || says(word, 'you act treat'));
      return isOwnRole ? [compose('I am', tokens.slice(index + 1, end))] : [];
    }
    if (!isOwned) return [];
    const phrase = [says(token, 'the') ? supplied('my', 'POSS') : token, ...tokens.slice(index + 1, end)];
    const owned = { before: tokens.slice(0, index), phrase, after: tokens.slice(end) };
    return namedCompanion(owned) ?? apposed(owned) ?? dwelling(owned) ?? possession(owned) ?? [];
  });
}
