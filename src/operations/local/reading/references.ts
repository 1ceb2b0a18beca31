import { type Clause, isProgressive, parseClause, tenseOf, tokensOf, verbOf } from '../english/clause.js';
import { isPlural, participleOf, singular } from '../english/inflect.js';
import { endOfNounPhrase, headOf, isCompanion, isNameLike, nounPhrases } from '../english/noun-phrase.js';
import { is, isNominal, says, supplied, type Token, until } from '../english/token.js';
import { SMALL_TALK } from '../vocabulary/discourse.js';
import { MEN, PETS, WOMEN } from '../vocabulary/nouns.js';
import { compose } from './compose.js';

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

function definite(phrase: Token[]): Token[] {
  if (says(phrase[0], 'a an'))
    return [phrase.some(isCompanion) ? supplied('my', 'POSS') : supplied('the', 'DET'), ...phrase.slice(1)];
  return phrase.map((token, index) =>
    index === 0 && !is(token, 'NAME', 'CODE') ? { ...token, text: token.word } : token,
  );
}

function peopleIn(tokens: Token[]): Token[][] {
  return nounPhrases(tokens).flatMap((phrase, index, phrases) => {
    const person = phrase.slice(
      0,
      until(phrase, (token) => is(token, 'OF')),
    );
    const before = tokens[tokens.indexOf(phrase[0] as Token) - 1];
    const isName = (words: Token[] = []): boolean =>
      words.length > 0 && words.every((token) => is(token, 'NAME'));
    if (!person.some(isCompanion))
      return isName(person) && !says(before, 'in at on to from near') ? [person] : [];
    if (says(person[0], 'your his her their')) return [];
    const name = says(before, ', (') && isName(phrases[index - 1]) ? phrases[index - 1] : undefined;
    return [[...definite(person), ...(name ?? []).map((token) => ({ ...token, glued: false }))]];
  });
}

function isThing(phrase: Token[]): boolean {
  const head = phrase.findLast((token) => is(token, 'NOUN'));
  return (
    phrase.some((token) => isNominal(token) && !is(token, 'NUM')) &&
    !is(phrase[0], 'NUM') &&
    !SMALL_TALK.has(headOf(phrase) ?? '') &&
    (!isCompanion(head) || isPlural(head?.word ?? ''))
  );
}

function thingsIn({ subject, rest }: Clause): Token[][] {
  const phrases = nounPhrases(rest).filter(isThing);
  if (isThing(subject) && endOfNounPhrase(subject) > 0)
    return subject.some((token) => is(token, 'PRON')) ? [] : [subject];
  const owned = phrases.filter((phrase) => says(phrase[0], 'my our'));
  // What is asked for is seldom what the asker goes on to describe.
  if (subject.length === 0 || is(subject[0], 'WH'))
    return [
      ...owned,
      ...phrases.filter((phrase) => phrase.some(isNameLike)).reverse(),
      ...phrases.filter((phrase) => !says(phrase[0], 'your')).reverse(),
    ];
  return phrases.length === 1 || is(phrases[0]?.[0], 'POSS', 'DET') ? phrases.slice(0, 1) : [];
}

/** Notes what a clause mentions, for the pronouns that follow it. */
export function noteReferents(referents: Referents, clause: Clause): void {
  const tokens = tokensOf(clause);
  // The subject is the likeliest antecedent, so it goes last, unless a later phrase says more of the same person.
  const isAbsent = (phrase: Token[]): boolean => !phrase.some(({ word }) => referents.present?.has(word));
  const people = peopleIn(tokens)
    .filter(isAbsent)
    .filter(
      (person, _, all) =>
        !all.some((other) => other !== person && other.at(-1)?.place === person.at(-1)?.place),
    );
  referents.people = [...referents.people, ...people.reverse()].slice(-REMEMBERED_PEOPLE);
  referents.things = thingsIn(clause).filter(isAbsent).map(definite);

  const phrases = [
    ...nounPhrases(tokens),
    ...tokens.filter((token) => is(token, 'DATE')).map((date) => [date]),
  ];
  const isValue = (token: Token): boolean =>
    isNameLike(token) || is(token, 'NUM', 'DATE') || /days$/.test(token.word);
  const afterPreposition = tokens.length > 1 && is(tokens.at(-2), 'PREP') ? tokens.slice(-1) : undefined;
  referents.value = phrases.findLast((phrase) => phrase.some(isValue)) ?? afterPreposition;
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

function isSeveral(phrase: Token[]): boolean {
  const head = phrase[endOfNounPhrase(phrase) - 1];
  return head !== undefined && isPlural(head.word) && !isNameLike(head);
}

function antecedentOf(pronoun: Token, { people, things }: Referents): Token[] | undefined {
  // An animal that no list names is still "she".
  if (says(pronoun, 'he him his she her who'))
    return (
      personFor(pronoun, people) ??
      (is(pronoun, 'POSS') && people.length === 0 ? things.find((thing) => !isSeveral(thing)) : undefined)
    );
  const thing = things.find((phrase) => isSeveral(phrase) === says(pronoun, 'they them their'));
  if (thing || things.length > 0 || !says(pronoun, 'it its')) return thing;
  return people.at(-1)?.some(({ word }) => PETS.has(word)) ? people.at(-1) : undefined;
}

/**
 * "It" is as often the whole situation as the last thing named. So it is resolved only where something
 * definite is said of it: not in "it's so tranquil", "I'll make it" or "loving it".
 */
function mayBeResolved(clause: Clause, pronoun: Token): boolean {
  const isDefinite = (token: Token): boolean => isNameLike(token) || is(token, 'NUM', 'DATE', 'PREP', 'NOUN');
  if (clause.subject.includes(pronoun)) {
    const [first] = clause.rest.filter((token) => !is(token, 'ADV', 'DET'));
    return (
      verbOf(clause) !== 'be' ||
      (clause.rest.some(isDefinite) && !says(first, 'like') && !SMALL_TALK.has(first?.word ?? '')) ||
      clause.rest.some((token) => isNameLike(token) || is(token, 'NUM'))
    );
  }
  return (
    !isProgressive(clause) &&
    !/^(?:make|do|get|go|figure|try|mean|know)$/.test(verbOf(clause)) &&
    !says(clause.rest[clause.rest.indexOf(pronoun) + 1], 'all')
  );
}

function mayStandFor(pronoun: Token, earlier: Token): boolean {
  if (is(earlier, 'PRON', 'POSS')) return true;
  if (says(pronoun, 'he him his she her')) return isNameLike(earlier) || isCompanion(earlier);
  return (
    says(pronoun, 'it its who') ||
    isPlural(earlier.word) ||
    !is(earlier, 'NOUN') ||
    isCompanion(earlier) ||
    says(earlier, 'team family company')
  );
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
    (extraposed ||
      isTime ||
      /^(?:seem|sound|look|feel|take|depend|rain|help|make|come)$/.test(verbOf(clause)))
  );
}

const LINKS: Record<string, string> = { when: 'at', where: 'in', what: '', who: '' };

/** "..., that's my pottery night" and "..., that's what I drive" say what the value just named is. */
function identify(clause: Clause, value: Token[] | undefined): Clause | undefined {
  const { subject, verbs, rest } = clause;
  if (
    !value ||
    subject.length !== 1 ||
    !says(subject[0], 'that') ||
    verbs.length !== 1 ||
    !says(verbs[0], 'is')
  )
    return undefined;
  if (says(rest[0], 'my our') && endOfNounPhrase(rest) === rest.length) return compose(rest, verbs, value);
  const link = is(rest[0], 'WH') ? LINKS[rest[0]?.word ?? ''] : undefined;
  const inner = parseClause(rest.slice(1));
  if (link === undefined || !says(inner.subject[0], 'i we my our') || inner.rest.length > 1) return undefined;
  return compose(tokensOf(inner), inner.rest.length > 0 ? '' : link, value);
}

/** "They extended the deadline" says nothing of who did, so it is "the deadline was extended". */
function withoutAgent(clause: Clause): Clause | undefined {
  const { subject, verbs, rest } = clause;
  const verb = verbs.at(-1);
  if (!verb || !says(subject[0], 'they') || !/^(?:past|perfect)$/.test(tenseOf(clause))) return undefined;
  if (verbs.some((token) => is(token, 'NOT')) || /^(?:be|have|get)$/.test(verbOf(clause))) return undefined;
  const end = says(rest[0], 'me us') ? 1 : says(rest[0], 'the my our') ? endOfNounPhrase(rest) : 0;
  if (end === 0) return undefined;
  const object = says(rest[0], 'me us')
    ? [{ ...(rest[0] as Token), text: 'I', word: 'i' }]
    : rest.slice(0, end);
  const done = participleOf(verb.word);
  const passive = [supplied(isSeveral(object) ? 'were' : 'was', 'AUX'), { ...verb, text: done, word: done }];
  return { ...clause, subject: object, verbs: passive, rest: rest.slice(end) };
}

/**
 * Replaces the pronouns that point outside a clause with what they stand for. Gives nothing when
 * one can't be resolved, because the claim would not be clear by itself.
 */
export function resolveReferences(clause: Clause, referents: Referents): Clause | undefined {
  const { verbs, rest } = clause;
  // "It's my birthday tomorrow" dates the birthday.
  if (
    says(clause.subject[0], 'it') &&
    says(rest[0], 'my our') &&
    is(rest.at(-1), 'DATE') &&
    endOfNounPhrase(rest) === rest.length - 1
  )
    return compose(rest.slice(0, -1), verbs, rest.slice(-1));
  if (isEmptySubject(clause)) return undefined;
  const identified = identify(clause, referents.value);
  if (identified) return identified;
  const [first] = clause.subject;
  if (first && says(first, 'they') && !antecedentOf(first, referents)) return withoutAgent(clause);

  let failed = false;
  // "When you add a package, pin it" is clear as it stands.
  const isWhole = clause.subject.length === 0 && clause.lead.some((token) => is(token, 'NOUN'));
  if (isWhole) return clause;
  const mentioned: Token[] = [];
  const resolve = (part: Token[]): Token[] =>
    part.flatMap((token, index) => {
      const points =
        says(token, 'he him his she her it its they them their') || (says(token, 'who') && is(token, 'PRON'));
      // A verb's object is never its subject, or it would be "itself".
      const isObject = token === clause.rest[0] && is(token, 'PRON');
      // In "the change it brings", "it" is not the change.
      const opensRelative = is(token, 'PRON') && is(part[index - 1], 'NOUN') && mentioned.length === 1;
      const inside = !isObject && !opensRelative && mentioned.some((earlier) => mayStandFor(token, earlier));
      if (points || (is(token, 'NOUN', 'NAME', 'CODE', 'QUOTE') && !SMALL_TALK.has(singular(token.word))))
        mentioned.push(token);
      if (!points || inside) return [token];
      const antecedent = antecedentOf(token, referents);
      failed ||=
        !antecedent ||
        (says(token, 'it they them') && !mayBeResolved(clause, token)) ||
        (isObject && antecedent.at(-1)?.word === subject.at(-1)?.word);
      const words = (antecedent ?? []).map((word, index) => (index === 0 ? { ...word, glued: false } : word));
      // The pronoun's own place stays among the claim's sources.
      return is(token, 'POSS') ? [...words, { ...supplied("'s", 'OF'), place: token.place }] : words;
    });

  const subject: Token[] = resolve(clause.subject);
  const [thing] = referents.things;
  // "I don't have one now"
  if (
    says(rest[0], 'one') &&
    thing &&
    is(thing[0], 'DET', 'POSS') &&
    !isSeveral(thing) &&
    rest.slice(1).every((token) => is(token, 'ADV'))
  )
    return failed
      ? undefined
      : {
          ...clause,
          subject,
          rest: [supplied('a', 'DET'), ...thing.slice(1, endOfNounPhrase(thing)), ...rest.slice(1)],
        };
  const resolved = { subject, verbs: clause.verbs, rest: resolve(clause.rest), lead: resolve(clause.lead) };
  return failed ? undefined : resolved;
}
