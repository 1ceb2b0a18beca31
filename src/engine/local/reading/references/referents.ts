import { type Clause, tokensOf } from '../../../../english/clause.js';
import { isPlural } from '../../../../english/inflect.js';
import { endOfNounPhrase, headOf, nounPhrases } from '../../../../english/noun-phrase.js';
import {
  anyIs,
  is,
  preceding,
  says,
  spaced,
  supplied,
  type Token,
  takeUntil,
  uncapitalized,
} from '../../../../english/token.js';
import { SMALL_TALK } from '../../../../english/vocabulary/discourse.js';
import { isCompanion, isNameLike, isNameOrNumber, isWeekdays } from '../../../../english/word-classes.js';

/** What one speaker's pronouns may stand for. */
export interface Referents {
  /** People and pets, the latest last. */
  people: Token[][];
  /** What the last clause was about, the likeliest first. */
  things: Token[][];
  /** The last name, number or time, for "that's my ...". */
  value?: Token[];
  /** What the speaker has just said has changed, or been asked about: "I switched dentists". */
  topic?: Token[];
  /** Those in the conversation, whom nobody calls "she" or "it". */
  present?: ReadonlySet<string>;
}

const REMEMBERED_PEOPLE = 4;

/** Notes what a clause mentions, for the pronouns that follow it. */
export function noteReferents(referents: Referents, clause: Clause): void {
  const tokens = tokensOf(clause);
  const isAbsent = (phrase: Token[]): boolean => !phrase.some(({ word }) => referents.present?.has(word));
  // The subject is the likeliest antecedent, so it goes last.
  const people = mentionedOnce(peopleIn(tokens).filter(isAbsent)).reverse();
  referents.people = [...referents.people, ...people].slice(-REMEMBERED_PEOPLE);
  referents.things = thingsIn(clause).filter(isAbsent).map(definite);
  referents.value = lastValueIn(tokens);
}

/** "A dog" is "my dog" when it is mentioned again, and "a van" is "the van". */
function definite(phrase: Token[]): Token[] {
  if (!says(phrase[0], 'a an')) return uncapitalized(phrase);
  return [phrase.some(isCompanion) ? supplied('my', 'POSS') : supplied('the', 'DET'), ...phrase.slice(1)];
}

function isName(phrase: Token[] | undefined): phrase is Token[] {
  return phrase !== undefined && phrase.length > 0 && phrase.every((token) => is(token, 'NAME'));
}

function peopleIn(tokens: Token[]): Token[][] {
  return nounPhrases(tokens).flatMap((phrase, index, all) => {
    const person = takeUntil(phrase, (token) => is(token, 'OF'));
    const before = preceding(tokens, phrase[0]);
    if (!person.some(isCompanion))
      return isName(person) && !says(before, 'in at on to from near') ? [person] : [];
    if (says(person[0], 'your his her their')) return [];
    // "Ana, my sister" is "my sister Ana".
    const name = all[index - 1];
    return [[...definite(person), ...(says(before, ', (') && isName(name) ? spaced(name) : [])]];
  });
}

/** Of "Ana" and "my sister Ana", read from the same words, the fuller one. */
function mentionedOnce(people: Token[][]): Token[][] {
  return people.filter(
    (person) =>
      !people.some((other) => other.length > person.length && other.at(-1)?.place === person.at(-1)?.place),
  );
}

function isThing(phrase: Token[]): boolean {
  const head = phrase.findLast((token) => is(token, 'NOUN'));
  const isOnePerson = isCompanion(head) && !isPlural(head?.word);
  const isNamed = anyIs(phrase, 'NOUN', 'NAME', 'CODE', 'QUOTE') && !is(phrase[0], 'NUM');
  return isNamed && !isOnePerson && !SMALL_TALK.has(headOf(phrase));
}

function thingsIn({ subject, rest }: Clause): Token[][] {
  if (isThing(subject) && endOfNounPhrase(subject) > 0) return anyIs(subject, 'PRON') ? [] : [subject];
  const objects = nounPhrases(rest).filter(isThing);
  if (subject.length > 0 && !is(subject[0], 'WH'))
    return objects.length === 1 || is(objects[0]?.[0], 'POSS', 'DET') ? objects.slice(0, 1) : [];
  // What is asked for is seldom what the asker goes on to describe.
  return [
    ...objects.filter((phrase) => says(phrase[0], 'my our')),
    ...objects.filter((phrase) => phrase.some(isNameLike)).reverse(),
    ...objects.filter((phrase) => !says(phrase[0], 'your')).reverse(),
  ];
}

function lastValueIn(tokens: Token[]): Token[] | undefined {
  const date = tokens.findLast((token) => is(token, 'DATE'));
  if (date) return [date];
  const named = nounPhrases(tokens).findLast((phrase) =>
    phrase.some((token) => isNameOrNumber(token) || isWeekdays(token)),
  );
  return named ?? (is(tokens.at(-2), 'PREP') ? tokens.slice(-1) : undefined);
}
