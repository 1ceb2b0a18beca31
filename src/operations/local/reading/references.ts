import { type Clause, tokensOf, verbOf } from '../english/clause.js';
import { isPlural, singular } from '../english/inflect.js';
import { endOfNounPhrase, headOf, isCompanion, isNameLike, nounPhrases } from '../english/noun-phrase.js';
import { is, isNominal, says, supplied, type Token, until } from '../english/token.js';
import { SMALL_TALK } from '../vocabulary/discourse.js';
import { MEN, PETS, WOMEN } from '../vocabulary/nouns.js';

/** What one speaker's pronouns may stand for. */
export interface Referents {
  /** People and pets, the latest last. */
  people: Token[][];
  /** What the last clause was about. */
  thing?: Token[];
}

const REMEMBERED_PEOPLE = 4;

function definite(phrase: Token[]): Token[] {
  if (says(phrase[0], 'a an'))
    return [
      supplied(phrase.some(isCompanion) ? 'my' : 'the', phrase.some(isCompanion) ? 'POSS' : 'DET'),
      ...phrase.slice(1),
    ];
  return phrase.map((token, index) =>
    index === 0 && !is(token, 'NAME', 'CODE') ? { ...token, text: token.word } : token,
  );
}

/** Notes what a clause mentions, for the pronouns that follow it. */
export function noteReferents(referents: Referents, clause: Clause): void {
  const tokens = tokensOf(clause);
  const named = nounPhrases(tokens).flatMap((phrase) => {
    const person = phrase.slice(
      0,
      until(phrase, (token) => is(token, 'OF')),
    );
    if (person.some(isCompanion)) return says(person[0], 'your his her their') ? [] : [definite(person)];
    const before = tokens[tokens.indexOf(phrase[0] as Token) - 1];
    const isName =
      person.every((token) => is(token, 'NAME')) && (!before || says(before, 'with met saw told'));
    return isName ? [person] : [];
  });
  // The subject is the likeliest antecedent, so it goes last.
  referents.people = [...referents.people, ...named.reverse()].slice(-REMEMBERED_PEOPLE);

  const isThing = (phrase: Token[]): boolean =>
    phrase.some(isNominal) &&
    !SMALL_TALK.has(headOf(phrase) ?? '') &&
    (!phrase.some(isCompanion) ||
      !isCompanion(phrase.findLast((token) => is(token, 'NOUN'))) ||
      isPlural(phrase.at(-1)?.word ?? ''));
  const phrases = nounPhrases(clause.rest).filter(isThing);
  const thing = isThing(clause.subject)
    ? clause.subject
    : phrases.length === 1 || is(phrases[0]?.[0], 'POSS', 'DET')
      ? phrases[0]
      : undefined;
  referents.thing = thing && definite(thing);
}

function personFor({ word }: Token, people: Token[][]): Token[] | undefined {
  const unlike = /^(?:he|him|his)$/.test(word) ? WOMEN : word === 'who' ? undefined : MEN;
  return people.findLast(
    (person) =>
      !person.some(
        (token) => unlike?.has(singular(token.word)) || (isCompanion(token) && isPlural(token.word)),
      ),
  );
}

function antecedentOf(pronoun: Token, { people, thing }: Referents): Token[] | undefined {
  if (says(pronoun, 'he him his she her who')) return personFor(pronoun, people);
  if (!thing)
    return says(pronoun, 'it its')
      ? people.findLast((person) => person.some(({ word }) => PETS.has(word)))
      : undefined;
  const plural =
    isPlural(thing[endOfNounPhrase(thing) - 1]?.word ?? '') && !isNameLike(thing.at(-1) as Token);
  return plural === says(pronoun, 'they them their') ? thing : undefined;
}

/** "It" in "it is hard to say" or "it takes an hour" stands for nothing. */
function isEmptySubject(clause: Clause): boolean {
  const extraposed = clause.rest.some(
    (token, index, rest) =>
      says(token, 'that how when if') || (says(token, 'to') && is(rest[index + 1], 'VERB', 'AUX')),
  );
  const isTime =
    verbOf(clause) === 'be' && (says(clause.verbs.at(-1), 'been') || says(clause.rest[0], 'my our'));
  return (
    says(clause.subject[0], 'it') &&
    (extraposed || isTime || /^(?:seem|sound|look|feel|take|depend|rain|help|make)$/.test(verbOf(clause)))
  );
}

/**
 * Replaces the pronouns that point outside a clause with what they stand for. Gives nothing when
 * one can't be resolved, because the claim would not be clear by itself.
 */
export function resolveReferences(clause: Clause, referents: Referents): Clause | undefined {
  if (isEmptySubject(clause)) return undefined;
  let failed = false;
  let mentioned = false;

  const resolve = (part: Token[]): Token[] =>
    part.flatMap((token) => {
      const points =
        says(token, 'he him his she her it its they them their') || (says(token, 'who') && is(token, 'PRON'));
      const inside = mentioned;
      mentioned ||= points || is(token, 'NOUN', 'NAME', 'CODE');
      if (!points || inside) return [token];
      const antecedent = antecedentOf(token, referents);
      failed ||= !antecedent;
      const words = (antecedent ?? []).map((word, index) => (index === 0 ? { ...word, glued: false } : word));
      // The pronoun's own place stays among the claim's sources.
      return is(token, 'POSS') ? [...words, { ...supplied("'s", 'OF'), place: token.place }] : words;
    });

  const subject = resolve(clause.subject);
  const resolved = { subject, verbs: clause.verbs, rest: resolve(clause.rest), lead: resolve(clause.lead) };
  return failed ? undefined : resolved;
}
