import { type Clause, hasVerb, isPassive, verbOf } from '../../../../english/clause.js';
import { nounPhrases } from '../../../../english/noun-phrase.js';
import { isNominal, preceding, render, says } from '../../../../english/token.js';
import { ACCUMULATING_VERBS, PLACING_VERBS } from '../../../../english/vocabulary/verbs.js';
import { isNameLike } from '../../../../english/word-classes.js';
import { isMeasure } from '../measures.js';
import { isPerson } from '../speaker.js';
import { without } from '../term-sets.js';
import { termsOf } from '../terms.js';
import { type Reading, type Slot, slot, wordsAround } from './slot.js';

/** Any other verb: a thing is in one place, while a person may do one thing in many. */
export function relationSlots(clause: Clause, reading: Reading): Slot[] {
  const { subject, verbs, rest } = clause;
  const equates = hasVerb(clause, 'be');
  if (reading.transition || reading.liked || (equates && isPerson(subject))) return [];

  const objects = nounPhrases(rest).filter((phrase) => !isMeasure(phrase[0]));
  const value =
    objects.findLast((phrase) => phrase.some(isNameLike) && !says(preceding(rest, phrase[0]), 'for of')) ??
    objects[0];
  const before = preceding(rest, value?.[0]);
  const preposition = before?.tag === 'PREP' ? [before] : [];
  if (!value || (equates && preposition.length === 0)) return [];

  const places = PLACING_VERBS.has(verbOf(clause));
  const context = termsOf(wordsAround(clause, reading, [...value, ...(places ? verbs : [])]));
  if (context.length === 0) return [];
  // Prepositions of place are all one. Any other is part of the attribute: "written by", "written for".
  const link = preposition
    .filter((token) => !says(token, 'in on at to into under inside'))
    .map(({ word }) => `~${word}`);

  const isNamed = value.some(isNameLike);
  const placesObject = value !== objects[0] && isNominal(objects[0]?.at(-1));
  const placesSubject = (places || isPassive(clause)) && !isPerson(subject) && termsOf(subject).length > 0;
  const isSole = isNamed && preposition.length > 0 && (placesObject || placesSubject);
  const accumulates = ACCUMULATING_VERBS.has(verbOf(clause)) && !(isPassive(clause) && link.length > 0);

  const made = slot([], value, isSole ? 'one' : 'several', {
    type: isNamed ? 'name' : 'kind',
    exact: true,
    label: render([...verbs.slice(-1), ...preposition]),
  });
  return [
    { ...made, topic: [...without(context, made.value), ...link], takes: accumulates ? 'many' : made.takes },
  ];
}
