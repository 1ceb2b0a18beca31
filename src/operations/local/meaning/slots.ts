import { isPassive, isProgressive, tenseOf, tokensOf, verbOf } from '../english/clause.js';
import { isPlural, singular } from '../english/inflect.js';
import {
  categorized,
  endOfNounPhrase,
  headOf,
  isCompanion,
  isNameLike,
  nounPhrases,
} from '../english/noun-phrase.js';
import { is, isNominal, render, says, type Token, until } from '../english/token.js';
import { CATEGORY_CONTEXTS, EXCLUSIVE_CATEGORIES } from '../vocabulary/categories.js';
import { NAMING } from '../vocabulary/concepts.js';
import { SEVERAL_OF } from '../vocabulary/nouns.js';
import { ACCUMULATING_VERBS, PLACING_VERBS } from '../vocabulary/verbs.js';
import { attributeSlots } from './attribute-slots.js';
import { measuresOf, TIMES } from './measures.js';
import type { PlainClause } from './plain-clause.js';
import { isSpeaker, type Reading, type Slot, slot } from './slot.js';
import { conceptOf, conceptsOf, termsOf, without } from './terms.js';

export type { Slot } from './slot.js';

type Reader = (clause: PlainClause, reading: Reading) => Slot[];

function except(tokens: Token[], removed: Token[]): Token[] {
  return tokens.filter((token) => !removed.includes(token));
}

/** The clause's words but for some, and but for a verb that only tells of a change. */
function around(clause: PlainClause, { changed }: Reading, value: Token[]): Token[] {
  const since = clause.rest.filter(
    (token) => is(token, 'DATE') && (changed || tenseOf(clause) !== 'present'),
  );
  return except(tokensOf(clause), [...value, ...since, ...(changed ? clause.verbs : [])]);
}

function isPerson({ subject }: PlainClause): boolean {
  return isSpeaker(subject) || subject.some(isCompanion);
}

/** "The X is V": a definite, singular noun has one value. */
const described: Reader = (clause, { changed }) => {
  const { subject, rest } = clause;
  const named = changed ? [...subject, ...changed.object] : subject;
  const head = headOf(changed?.object.length ? changed.object : subject);
  const value = changed?.target ?? rest.slice(until(rest, (token) => !is(token, 'ADV', 'NOT')));
  if (
    (!changed && (verbOf(clause) !== 'be' || isSpeaker(subject) || is(value[0], 'PREP'))) ||
    termsOf(named).length === 0
  )
    return [];
  const phrase = value.slice(0, Math.max(1, endOfNounPhrase(value)));
  if (measuresOf(phrase).length > 0 && !phrase.some(isNameLike)) return [];

  const isChoice = named.some(({ word }) => NAMING.has(word) || conceptOf(word) === conceptOf('favourite'));
  const isKind = says(phrase[0], 'a an') || (isCompanion(subject.at(-1)) && !isNameLike(phrase[0] as Token));
  const names =
    isChoice ||
    phrase.some(isNameLike) ||
    (!isKind && phrase.some((token) => !is(token, 'ADJ', 'ADV'))) ||
    (categorized(phrase).length > 0 && !isPerson(clause) && !is(phrase[0], 'ADJ'));
  if (!names || (!head && !changed)) return [];
  const several =
    (SEVERAL_OF.has(head ?? '') && !isChoice) ||
    says(subject[0], 'a an one') ||
    isPlural(subject.at(-1)?.word ?? '');
  return [
    slot(named, phrase, several ? (isCompanion(subject.at(-1)) ? 'many' : 'several') : 'one', { head }),
  ];
};

/** "uses V as N" and "uses V for N" give N one value. */
const purposed: Reader = (clause) => {
  const { subject, rest } = clause;
  const start = says(rest[0], 'with on') ? 1 : 0;
  const link = until(rest, (token) => says(token, 'as for to'));
  const value = rest.slice(start, endOfNounPhrase(rest, start));
  if (
    !/^(?:use|choose|pick|go|settle|run)$/.test(verbOf(clause)) ||
    link >= rest.length - 1 ||
    value.length === 0 ||
    measuresOf(value.slice(0, 1)).length > 0
  )
    return [];
  const purpose = rest.slice(link + 1).filter((token) => !is(token, 'DATE'));
  const isSole = value.some(isNameLike) || categorized(value).length > 0 || says(rest[link], 'as');
  return [slot([...subject, ...purpose], value, isSole ? 'one' : 'several', { head: headOf(purpose) })];
};

/** An amount or a time is the value of everything else in the clause. */
const measured: Reader = (clause, reading) => {
  const { subject, rest, lead } = clause;
  const all = measuresOf([...rest, ...lead]);
  const verb = verbOf(clause);
  const topic = around(
    clause,
    reading,
    all.flatMap(({ tokens }) => tokens),
  );
  const isDefinite = (!isPerson(clause) || subject.length > 1) && !says(subject[0], 'a an there');
  return all.flatMap(({ type, tokens, value }) => {
    if (type === 'date' && reading.changed && !reading.changed.target.includes(tokens[0] as Token)) return [];
    const before = rest[rest.indexOf(tokens[0] as Token) - 1];
    let isSole =
      !says(before, 'a an') &&
      !isProgressive(clause) &&
      !(
        ACCUMULATING_VERBS.has(verb) &&
        before !== undefined &&
        isNameLike(before) &&
        !/^(?:need|require)$/.test(verb)
      );
    if (TIMES.includes(type))
      isSole =
        (isDefinite && verb !== 'have' && !isPerson(clause)) ||
        (isDefinite && verb === 'be') ||
        says(rest[0], 'their the') ||
        (type === 'clock' && !says(rest[0], 'a an'));
    const ownTerms = verb === 'be' || reading.changed ? [] : termsOf(subject);
    return [
      {
        ...slot(topic, tokens, isSole ? 'one' : 'several', {
          type,
          head: verb === 'be' ? headOf(subject) : undefined,
        }),
        value,
        spare: ownTerms,
      },
    ];
  });
};

/** A well-known alternative is a value of its category. */
const chosen: Reader = (clause, reading) => {
  const verb = verbOf(clause);
  const prefers = verb === 'prefer' || clause.verbs.some((token) => says(token, 'rather'));
  const found = categorized([...clause.verbs.slice(-1), ...clause.rest]);
  return found.flatMap(({ category, tokens }) => {
    if (
      CATEGORY_CONTEXTS[category]?.test(reading.words) === false ||
      found.filter((other) => other.category === category).length > 1
    )
      return [];
    const phrase =
      nounPhrases(clause.rest).find((candidate) => candidate.includes(tokens[0] as Token)) ?? tokens;
    const value = phrase.filter((token) => tokens.includes(token) || isNameLike(token) || is(token, 'NUM'));
    const topic = around(clause, reading, [...value, ...(prefers ? clause.verbs : [])]);
    const accumulates =
      (ACCUMULATING_VERBS.has(verb) || reading.attitude !== undefined) &&
      !prefers &&
      !(
        /^(?:have|own|want|eat|follow)$/.test(verb) &&
        (EXCLUSIVE_CATEGORIES.has(category) || /^(?:phone|car|laptop)$/.test(category))
      );
    const isSole =
      prefers ||
      EXCLUSIVE_CATEGORIES.has(category) ||
      (!isPerson(clause) && termsOf(clause.subject).length > 0) ||
      /^(?:phone|verbosity)$/.test(category);
    const made = slot(topic, value, accumulates ? 'many' : isSole ? 'one' : 'several', {
      attribute: category.replaceAll(' ', '_'),
      category,
    });
    const isTrait = /^(?:diet|marital status|commute)$/.test(category);
    const context = isTrait ? termsOf(clause.subject) : made.topic;
    return [{ ...made, topic: [...new Set([...context, ...conceptsOf([category])])], personal: isTrait }];
  });
};

/** "prefers aisle seats" gives "seats" one value. */
const preferred: Reader = (clause, { attitude }) => {
  const prefers = verbOf(clause) === 'prefer' || clause.verbs.some((token) => says(token, 'rather'));
  const phrase = attitude?.slice(0, endOfNounPhrase(attitude)) ?? [];
  const head = phrase.at(-1);
  if (!prefers || !attitude || !head || termsOf(phrase).length < 2) return [];
  return [
    slot([...clause.subject, ...clause.verbs, head], phrase.slice(0, -1), 'one', {
      type: 'kind',
      head: singular(head.word),
    }),
  ];
};

/** Any other verb: a thing is in one place, while a person may do one thing in many. */
const related: Reader = (clause, reading) => {
  const { subject, rest } = clause;
  const verb = verbOf(clause);
  if (reading.changed || reading.attitude || (verb === 'be' && isPerson(clause))) return [];
  const phrases = nounPhrases(rest).filter((phrase) => measuresOf(phrase.slice(0, 1)).length === 0);
  const value =
    phrases.findLast(
      (phrase) => phrase.some(isNameLike) && !says(rest[rest.indexOf(phrase[0] as Token) - 1], 'for of'),
    ) ?? phrases[0];
  if (!value || (verb === 'be' && !is(rest[rest.indexOf(value[0] as Token) - 1], 'PREP'))) return [];

  const preposition = rest[rest.indexOf(value[0] as Token) - 1];
  const link =
    is(preposition, 'PREP') && !says(preposition, 'in on at to into under inside')
      ? [`~${preposition?.word}`]
      : [];
  const placing = PLACING_VERBS.has(verb);
  const context = termsOf(around(clause, reading, [...value, ...(placing ? clause.verbs : [])]));
  if (context.length === 0) return [];
  const hasObject = value !== phrases[0] && isNominal(phrases[0]?.at(-1));
  const isNamed = value.some(isNameLike);
  const isSole =
    isNamed &&
    is(preposition, 'PREP') &&
    (hasObject || (!isPerson(clause) && termsOf(subject).length > 0)) &&
    (placing || isPassive(clause) || hasObject);
  const takes =
    ACCUMULATING_VERBS.has(verb) && !(isPassive(clause) && link.length > 0)
      ? 'many'
      : isSole
        ? 'one'
        : 'several';
  const made = slot([], value, takes, {
    type: isNamed ? 'name' : 'kind',
    exact: true,
    label: render([...clause.verbs.slice(-1), ...(is(preposition, 'PREP') ? [preposition as Token] : [])]),
  });
  return [{ ...made, topic: [...without(context, made.value), ...link] }];
};

/** Every way of reading a clause as "this attribute has that value", the most telling first. */
export function slotsOf(clause: PlainClause, reading: Reading): Slot[] {
  if (clause.verbs.length === 0) return [];
  const known = attributeSlots(clause, reading);
  const readers = [described, purposed, measured, chosen, preferred, ...(known.length > 0 ? [] : [related])];
  return [...known, ...readers.flatMap((read) => read(clause, reading))].filter(
    ({ topic, value }) => topic.length > 0 && value.length > 0,
  );
}
