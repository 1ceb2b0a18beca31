import { categorized, namesAlternative } from '../../../../english/categorized.js';
import type { Clause } from '../../../../english/clause.js';
import { endOfNounPhrase, headOf, nounPhraseAt, withArticle } from '../../../../english/noun-phrase.js';
import { is, isIn, pastAdverbs, says, type Token, uncapitalized, until } from '../../../../english/token.js';
import { OCCUPATIONS, TRAITS, WORK } from '../../../../english/vocabulary/nouns.js';
import { DESCRIBING } from '../../../../english/vocabulary/verbs.js';
import { isCompanion, isHealthWord, isNameLike, isParticular } from '../../../../english/word-classes.js';
import { compose } from './compose.js';

/** Longer runs of words are neither a label nor its value. */
const LONGEST = { label: 4, value: 6 };

/** Makes a clause of words without a verb, where it is plain what was left out. */
export function withVerb(fragment: Token[]): Clause | undefined {
  const tokens = uncapitalized(fragment);
  return labelledValue(tokens) ?? introduction(tokens) ?? placement(tokens) ?? ownState(tokens);
}

/** "email: bo@example.com" */
function labelledValue(tokens: Token[]): Clause | undefined {
  const label = nounPhraseAt(tokens);
  const colon = until(tokens, (token) => says(token, ':'));
  const value = tokens.slice(colon + 1);
  const isLabel =
    label.length > 0 && label.length <= LONGEST.label && (colon === label.length || says(label[0], 'new'));
  if (!isLabel || value.length > LONGEST.value || !value.some(isParticular)) return undefined;
  return compose(is(label[0], 'POSS', 'DET') ? '' : 'my', label, 'is', value);
}

/** "As a nurse", "nurse here", "nut allergy here" */
function introduction(tokens: Token[]): Clause | undefined {
  if (says(tokens[0], 'as') && says(tokens[1], 'a an')) return compose('I am', tokens.slice(1));
  if (!says(tokens.at(-1), 'here') || !describesPerson(tokens)) return undefined;
  const described = tokens.slice(0, -1);
  if (says(described.at(-1), 'allergy intolerance')) return compose('I have', withArticle(described));
  return compose('I am', is(described.at(-1), 'NOUN') ? withArticle(described) : described);
}

/** "Prod db on Postgres 16" */
function placement(tokens: Token[]): Clause | undefined {
  const thing = nounPhraseAt(tokens);
  const place = tokens.slice(thing.length);
  const isPlace =
    says(place[0], 'on at in') && endOfNounPhrase(place, 1) >= place.length - 1 && namesAlternative(place);
  return isPlace && isIn(thing.at(-1), WORK) ? compose(thing, 'is', place) : undefined;
}

/** Words that follow an unsaid "I am". */
function ownState(tokens: Token[]): Clause | undefined {
  const at = pastAdverbs(tokens);
  const [adverb, state] = [tokens[at - 1], tokens.slice(at)];
  if (says(state[1], 'fan') && says(state[2], 'of')) return compose('I am', withArticle(tokens));
  const isAmount = says(tokens[0], 'down') && says(tokens[1], 'to') && is(tokens[2], 'NUM');
  const isNewTrait = says(tokens.at(-1), 'now anymore') && tokens.length <= 4 && describesPerson(tokens);
  return isTrait(state) || isTimed(adverb, state) || isAmount || isNewTrait
    ? compose('I am', tokens)
    : undefined;
}

/** "into jazz", "allergic to cats", "vegan" */
function isTrait([first, next]: Token[]): boolean {
  if (says(first, 'into')) return true;
  if (!next) return isIn(first, TRAITS);
  const isPersonal =
    isHealthWord(first) || isIn(first, DESCRIBING) || says(first, 'fluent scared terrified afraid');
  return isPersonal && is(first, 'ADJ') && is(next, 'PREP');
}

/** "still vegan", "back in Leeds" */
function isTimed(adverb: Token | undefined, [first, next]: Token[]): boolean {
  if (says(adverb, 'longer still now currently originally')) return !is(first, 'PREP') || isNameLike(next);
  const isNamed = next !== undefined && (isNameLike(next) || namesAlternative([next]));
  return says(adverb, 'back finally') && says(first, 'in at on') && isNamed;
}

function describesPerson(tokens: Token[]): boolean {
  return (
    categorized(tokens).some(({ category }) => category === 'diet') ||
    OCCUPATIONS.has(headOf(tokens)) ||
    tokens.some((token) => isHealthWord(token) || isCompanion(token))
  );
}
