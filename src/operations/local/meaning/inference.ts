import { tokensOf, verbOf } from '../english/clause.js';
import { singular } from '../english/inflect.js';
import {
  categorized,
  endOfNounPhrase,
  isCompanion,
  isNameLike,
  nounPhrases,
} from '../english/noun-phrase.js';
import { is, render, type Token } from '../english/token.js';
import { CONTRASTS, FACETS, LIGHT_VERBS } from '../vocabulary/concepts.js';
import { UNITS } from '../vocabulary/nouns.js';
import { ACCUMULATING_VERBS, PLACING_VERBS } from '../vocabulary/verbs.js';
import type { Comparison } from './compare.js';
import type { Frame } from './frame.js';
import { type Measure, measuresOf } from './measures.js';
import { isSpeaker } from './slot.js';
import { conceptOf, nested, same, termsOf } from './terms.js';

/** Whether two short phrases mean much the same. */
export type Alike = (a: string, b: string) => Promise<boolean>;

/** A claim without its grammar: a value, and the things that it is said of. */
interface Gist {
  type: string;
  value: string[];
  category?: string;
  things: Token[];
  /** The verb, unless it only links the things to the value. */
  action?: string;
}

/** A bare number may be any of these. */
const COUNTABLE = /^(?:number|money|clock|mass)$/;

function gistsOf({ clause, transition, former, slots }: Frame, isLater = false): Gist[] {
  const complement = transition?.target ?? [...clause.rest, ...clause.lead];
  const measures = measuresOf(complement);
  const name = nounPhrases(complement).findLast(
    (phrase) => phrase.some(isNameLike) || categorized(phrase).length > 0,
  );
  const plain = measures.length === 0 ? nounPhrases(complement)[0] : undefined;
  const named = name?.filter((token) => isNameLike(token) || categorized([token]).length > 0) ?? plain ?? [];
  const values: (Measure & { category?: string })[] = [
    ...measures,
    ...(named.length > 0 && measuresOf(name ?? []).every(({ type }) => type === 'number')
      ? [
          {
            type: 'name',
            tokens: named,
            value: termsOf(named),
            category: categorized(name ?? [])[0]?.category,
          },
        ]
      : []),
  ];
  const all = tokensOf(clause);
  const isThing = (token: Token): boolean =>
    is(token, 'NOUN', 'NAME', 'CODE', 'ADJ') &&
    !measures.some(({ tokens }) => tokens.includes(token)) &&
    !UNITS.has(singular(token.word)) &&
    termsOf([token]).some((term) => !former.includes(term) && !UNITS.has(term));
  // Once a claim has said what has which value, the rest is circumstance.
  const upTo = (value: Token[]): Token[] => {
    const head = all.slice(0, endOfNounPhrase(all, all.indexOf(value.at(-1) as Token) + 1));
    return clause.subject.some((token) => isThing(token) && !isCompanion(token)) || transition?.object.length
      ? head
      : all;
  };
  const verb = verbOf(clause);
  const links = transition || LIGHT_VERBS.has(verb) || PLACING_VERBS.has(verb);
  const isMany = (type: string): boolean =>
    !transition &&
    type === 'name' &&
    (ACCUMULATING_VERBS.has(verb)
      ? !slots.some(({ takes }) => takes !== 'many')
      : slots[0]?.takes === 'many');
  return values
    .filter(({ type }) => !isMany(type))
    .map(({ tokens, ...value }) => ({
      ...value,
      action: links || value.category || value.type === 'email' ? undefined : verb,
      things: (isLater ? upTo(tokens) : all).filter((token) => isThing(token) && !tokens.includes(token)),
    }));
}

function compete(a: Gist, b: Gist): boolean {
  const types = [a.type, b.type];
  const comparable =
    a.type === b.type || (types.includes('number') && types.every((type) => COUNTABLE.test(type)));
  if (!comparable || (a.category && b.category && a.category !== b.category)) return false;
  return a.type === 'name' || a.type === 'date' ? !nested(a.value, b.value) : !same(a.value, b.value);
}

function unshared(things: Token[], others: Token[]): Token[] {
  const known = termsOf(others);
  return things.filter(
    (token) => !FACETS.has(singular(token.word)) && !termsOf([token]).some((term) => known.includes(term)),
  );
}

/** People shorten what they have mentioned before, so the later claim may say less of a thing, but not more. */
async function concernSameThing(a: Gist, b: Gist, alike: Alike): Promise<boolean> {
  const [onlyEarlier, onlyLater] = [
    unshared(a.things, b.things),
    unshared(b.things, a.things).filter(({ word }) => !a.category?.includes(word)),
  ];
  if ([...onlyEarlier, ...onlyLater].some((token) => CONTRASTS.has(token.word))) return false;
  const sharesThing = termsOf(a.things).some((term) => termsOf(b.things).includes(term));
  const actsAlike = !a.action || !b.action || conceptOf(a.action) === conceptOf(b.action);
  if (onlyLater.length === 0) {
    const isOnlyOfItsKind =
      (a.category !== undefined && a.category === b.category) ||
      a.type === 'email' ||
      (a.type === 'mass' && b.type === 'mass' && onlyEarlier.length === 0);
    return actsAlike && (sharesThing || isOnlyOfItsKind);
  }
  const earlier = onlyEarlier.length > 0 ? render(onlyEarlier) : a.action;
  if (!earlier || onlyLater.some((token) => isCompanion(token) && onlyEarlier.some(isCompanion)))
    return false;
  return termsOf(onlyLater).includes(conceptOf(earlier)) || alike(earlier, render(onlyLater));
}

/**
 * The last resort, for a claim that announces a change in words whose grammar matches nothing known: it replaces
 * an earlier value of the same type that was said of the same thing.
 */
export async function inferChange(a: Frame, b: Frame, alike: Alike): Promise<Comparison | undefined> {
  const isSettled = b.time === 'state' && !b.additional && !a.additional && !b.hedged;
  if (!isSettled || a.time === 'event' || a.attitude || b.attitude) return undefined;
  const [first, second] = [a, b].map(({ slots }) => slots.find(({ personal }) => personal)?.attribute);
  if (first && second && first !== second) return undefined;

  for (const later of gistsOf(b, true)) {
    // A person does one thing in many places, so only a verb of change shows that a name is their new one.
    const isOneOfMany = isSpeaker(b.clause.subject)
      ? a.slots[0]?.takes !== 'one' && verbOf(b.clause) !== 'be'
      : !b.clause.rest.some(isNameLike);
    if (later.type === 'name' && !later.category && !b.transition && isOneOfMany) continue;
    for (const earlier of gistsOf(a)) {
      if (compete(earlier, later) && (await concernSameThing(earlier, later, alike)))
        return { verdict: 'supersedes', why: 'The later one announces a new value for the same thing.' };
    }
  }
  return undefined;
}
