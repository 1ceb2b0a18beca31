import { isPlural, singular } from '../../../../english/inflect.js';
import { nounPhraseAt } from '../../../../english/noun-phrase.js';
import { is, isIn, type Place, placesOf, says, type Token } from '../../../../english/token.js';
import { MEN, PETS, WOMEN } from '../../../../english/vocabulary/nouns.js';
import { isCompanion, isNameLike } from '../../../../english/word-classes.js';
import type { Referents } from './referents.js';

/** The words that a pronoun stands for, among what was said before its clause. */
export function antecedentOf(pronoun: Token, { people, things }: Referents): Token[] | undefined {
  if (says(pronoun, 'who')) return nearest(people.filter((person) => !person.some(isSeveralPeople)));
  if (says(pronoun, 'he him his she her')) {
    // An animal that no list names is still "she".
    if (people.length === 0 && is(pronoun, 'POSS')) return things.find((thing) => !isSeveral(thing));
    return people.findLast((person) => !person.some((token) => rulesOut(pronoun, token)));
  }
  if (things.length > 0) return things.find((thing) => isSeveral(thing) === says(pronoun, 'they them their'));
  const last = people.at(-1);
  return says(pronoun, 'it its') && last?.some((token) => isIn(token, PETS)) ? last : undefined;
}

export function isSeveral(phrase: Token[]): boolean {
  const head = nounPhraseAt(phrase).at(-1);
  return isPlural(head?.word) && !isNameLike(head);
}

/** "Who" follows its person directly, where "she" is likelier to mean the subject. */
function nearest(people: Token[][]): Token[] | undefined {
  const placeOf = (person: Token[]): Place => placesOf(person).at(-1) ?? { turn: 0, start: 0, end: 0 };
  return people
    .toSorted((a, b) => placeOf(a).turn - placeOf(b).turn || placeOf(a).end - placeOf(b).end)
    .at(-1);
}

function isSeveralPeople(noun: Token): boolean {
  return isCompanion(noun) && isPlural(noun.word);
}

/** "He" is not "my sister", nor "my sons". */
function rulesOut(pronoun: Token, noun: Token): boolean {
  return isSeveralPeople(noun) || (says(pronoun, 'he him his') ? WOMEN : MEN).has(singular(noun.word));
}
