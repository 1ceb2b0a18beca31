import { categorized } from '../../../../english/categorized.js';
import { type Clause, hasVerb, verbOf } from '../../../../english/clause.js';
import { nounPhrases } from '../../../../english/noun-phrase.js';
import { oneOf, type Token } from '../../../../english/token.js';
import {
  CATEGORY_CONTEXTS,
  EXCLUSIVE_CATEGORIES,
  TRAIT_CATEGORIES,
} from '../../../../english/vocabulary/categories.js';
import { ACCUMULATING_VERBS } from '../../../../english/vocabulary/verbs.js';
import { isNameOrNumber } from '../../../../english/word-classes.js';
import { statesPreference } from '../framing/attitude.js';
import { isPerson } from '../speaker.js';
import { conceptsOf, termsOf } from '../terms.js';
import { type Reading, type Slot, slot, wordsAround } from './slot.js';

/** A well-known alternative is a value of its category, unless the clause lists several. */
export function categorySlots(clause: Clause, reading: Reading): Slot[] {
  const found = categorized([...clause.verbs.slice(-1), ...clause.rest]);
  return found.flatMap(({ category, tokens }) => {
    const isOutOfContext = CATEGORY_CONTEXTS[category]?.test(reading.said) === false;
    if (isOutOfContext || found.filter((other) => other.category === category).length > 1) return [];

    const phrase =
      nounPhrases(clause.rest).find((candidate) => candidate.includes(tokens[0] as Token)) ?? tokens;
    const value = phrase.filter((token) => tokens.includes(token) || isNameOrNumber(token));
    const context = wordsAround(clause, reading, [
      ...value,
      ...(statesPreference(clause) ? clause.verbs : []),
    ]);
    const personal = TRAIT_CATEGORIES.has(category);
    return [
      slot(context, value, howManyOf(category, clause, reading), {
        topic: [...new Set([...termsOf(personal ? clause.subject : context), ...conceptsOf([category])])],
        attribute: category.replaceAll(' ', '_'),
        category,
        personal,
      }),
    ];
  });
}

function howManyOf(category: string, clause: Clause, { liked }: Reading): Slot['takes'] {
  if (statesPreference(clause)) return 'one';
  const isExclusive = EXCLUSIVE_CATEGORIES.has(category);
  const hasJustOne =
    hasVerb(clause, 'have own want eat follow') && (isExclusive || oneOf(category, 'phone car laptop'));
  if (!hasJustOne && (liked || ACCUMULATING_VERBS.has(verbOf(clause)))) return 'many';
  const isOfThing = !isPerson(clause.subject) && termsOf(clause.subject).length > 0;
  return isExclusive || isOfThing || oneOf(category, 'phone verbosity') ? 'one' : 'several';
}
