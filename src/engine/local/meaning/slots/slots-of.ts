import { namesAlternative } from '../../../../english/categorized.js';
import { type Clause, hasVerb } from '../../../../english/clause.js';
import { singular } from '../../../../english/inflect.js';
import { headOf, nounPhraseAt } from '../../../../english/noun-phrase.js';
import { is, says, until } from '../../../../english/token.js';
import { isNameLike } from '../../../../english/word-classes.js';
import { statesPreference } from '../framing/attitude.js';
import { isMeasure } from '../measures.js';
import { termsOf } from '../terms.js';
import { attributeSlots } from './attribute-slots.js';
import { categorySlots } from './category-slots.js';
import { describedSlots } from './described-slots.js';
import { measureSlots } from './measure-slots.js';
import { relationSlots } from './relation-slots.js';
import { type Reading, type Slot, slot } from './slot.js';

/** Every way of reading a clause as "this attribute has that value", the most telling first. */
export function slotsOf(clause: Clause, reading: Reading): Slot[] {
  if (clause.verbs.length === 0) return [];
  const known = attributeSlots(clause, reading);
  return [
    ...known,
    ...describedSlots(clause, reading),
    ...purposeSlots(clause),
    ...measureSlots(clause, reading),
    ...categorySlots(clause, reading),
    ...preferenceSlots(clause, reading),
    ...(known.length > 0 ? [] : relationSlots(clause, reading)),
  ].filter(({ topic, value }) => topic.length > 0 && value.length > 0);
}

/** "Uses V as N" and "uses V for N" give N one value. */
function purposeSlots(clause: Clause): Slot[] {
  if (!hasVerb(clause, 'use choose pick go settle run')) return [];
  const { subject, rest } = clause;
  const value = nounPhraseAt(rest, says(rest[0], 'with on') ? 1 : 0);
  const link = until(rest, (token) => says(token, 'as for to'));
  if (link >= rest.length - 1 || value.length === 0 || isMeasure(value[0])) return [];
  const purpose = rest.slice(link + 1).filter((token) => !is(token, 'DATE'));
  const isSole = value.some(isNameLike) || namesAlternative(value) || says(rest[link], 'as');
  return [slot([...subject, ...purpose], value, isSole ? 'one' : 'several', { head: headOf(purpose) })];
}

/** "Prefers aisle seats" gives "seats" one value. */
function preferenceSlots(clause: Clause, { liked = [] }: Reading): Slot[] {
  const phrase = nounPhraseAt(liked);
  const head = phrase.at(-1);
  if (!head || !statesPreference(clause) || termsOf(phrase).length < 2) return [];
  const topic = [...clause.subject, ...clause.verbs, head];
  return [slot(topic, phrase.slice(0, -1), 'one', { type: 'kind', head: singular(head.word) })];
}
