import { namesAlternative } from '../../../../english/categorized.js';
import { type Clause, hasVerb } from '../../../../english/clause.js';
import { endOfNounPhrase, endsInPlural, headOf } from '../../../../english/noun-phrase.js';
import { is, pastAdverbs, says, type Token } from '../../../../english/token.js';
import { NAMING } from '../../../../english/vocabulary/concepts.js';
import { SEVERAL_OF } from '../../../../english/vocabulary/nouns.js';
import { isCompanion, isNameLike } from '../../../../english/word-classes.js';
import { measuresOf } from '../measures.js';
import { isPerson, isSpeaker } from '../speaker.js';
import { conceptOf, termsOf } from '../terms.js';
import { type Reading, type Slot, slot } from './slot.js';

/** "The X is V": a definite, singular noun has one value. */
export function describedSlots(clause: Clause, { transition }: Reading): Slot[] {
  const { subject, rest } = clause;
  const named = [...subject, ...(transition?.object ?? [])];
  const head = headOf(transition?.object.length ? transition.object : subject);
  const complement = transition?.target ?? rest.slice(pastAdverbs(rest));
  const equates = hasVerb(clause, 'be') && head !== '' && !isSpeaker(subject) && !is(complement[0], 'PREP');
  if ((!transition && !equates) || termsOf(named).length === 0) return [];

  const value = complement.slice(0, Math.max(1, endOfNounPhrase(complement)));
  if (measuresOf(value).length > 0 && !value.some(isNameLike)) return [];
  const isChoice = named.some(({ word }) => NAMING.has(word) || conceptOf(word) === conceptOf('favourite'));
  if (!isChoice && !identifies(value, subject)) return [];

  const isOneOfSeveral =
    (SEVERAL_OF.has(head) && !isChoice) || says(subject[0], 'a an one') || endsInPlural(subject);
  const takes = isCompanion(subject.at(-1)) ? 'many' : 'several';
  return [slot(named, value, isOneOfSeveral ? takes : 'one', { head })];
}

/** Whether a value says which one the subject is, and not just what it is like. */
function identifies(value: Token[], subject: Token[]): boolean {
  if (value.some(isNameLike)) return true;
  const describes =
    says(value[0], 'a an') || isCompanion(subject.at(-1)) || value.every((token) => is(token, 'ADJ', 'ADV'));
  return !describes || (namesAlternative(value) && !isPerson(subject) && !is(value[0], 'ADJ'));
}
