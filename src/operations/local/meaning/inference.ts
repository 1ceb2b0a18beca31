import { verbOf } from '../english/clause.js';
import { singular } from '../english/inflect.js';
import { isCompanion, isNameLike } from '../english/noun-phrase.js';
import { render, says, type Token } from '../english/token.js';
import { CONTRASTS, FACETS } from '../vocabulary/concepts.js';
import type { Comparison } from './compare.js';
import type { Frame } from './frame.js';
import { type Gist, gistsOf } from './gist.js';
import { isSpeaker } from './slot.js';
import { conceptOf, nested, same } from './terms.js';

/** Whether two short phrases mean much the same. */
export type Alike = (a: string, b: string) => Promise<boolean>;

/** A bare number may be any of these. */
const COUNTABLE = /^(?:number|money|clock|mass)$/;

function compete(a: Gist, b: Gist): boolean {
  const types = [a.type, b.type];
  const comparable =
    a.type === b.type || (types.includes('number') && types.every((type) => COUNTABLE.test(type)));
  if (!comparable || (a.category && b.category && a.category !== b.category)) return false;
  return a.type === 'name' || a.type === 'date' ? !nested(a.value, b.value) : !same(a.value, b.value);
}

function conceptsIn(tokens: Token[]): string[] {
  return tokens
    .flatMap(({ word }) => word.replaceAll('`', '').split('-'))
    .map((word) => conceptOf(singular(word)));
}

function isAmong(token: Token, others: Token[]): boolean {
  return conceptsIn([token]).every((concept) => conceptsIn(others).includes(concept));
}

function unshared(things: Token[], others: Token[]): Token[] {
  return things.filter((token) => !FACETS.has(singular(token.word)) && !isAmong(token, others));
}

/** People shorten what they have mentioned before, so the later claim may say less of a thing, but not more. */
async function concernSameThing(a: Gist, b: Gist, displaces: boolean, alike: Alike): Promise<boolean> {
  const onlyEarlier = unshared(a.things, b.things);
  const onlyLater = unshared(b.topic, a.things).filter(({ word }) => !a.category?.includes(word));
  if ([...onlyEarlier, ...onlyLater].some((token) => CONTRASTS.has(token.word))) return false;
  if (onlyLater.length === 0) {
    const actsAlike = displaces || !a.action || !b.action || conceptOf(a.action) === conceptOf(b.action);
    const isOnlyOfItsKind =
      (a.category !== undefined && a.category === b.category) ||
      a.type === 'email' ||
      (a.type === 'mass' && b.type === 'mass' && onlyEarlier.length === 0);
    return actsAlike && (isOnlyOfItsKind || b.topic.some((token) => isAmong(token, a.things)));
  }
  const earlier = onlyEarlier.length > 0 ? render(onlyEarlier) : a.action;
  if (!earlier || (onlyLater.some(isCompanion) && onlyEarlier.some(isCompanion))) return false;
  return conceptsIn(onlyLater).includes(conceptOf(earlier)) || alike(earlier, render(onlyLater));
}

/** "Now" alone may add a value: one takes swimming lessons now, and still French ones. */
function mayBeAnother(earlier: Frame, { clause }: Frame): boolean {
  const isNamed = clause.rest.some(isNameLike);
  if (!isSpeaker(clause.subject)) return !isNamed;
  return earlier.slots[0]?.takes !== 'one' && !(isNamed && verbOf(clause) === 'be');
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

  const displaces =
    b.transition !== undefined || b.former.length > 0 || b.tokens.some((token) => says(token, 'instead'));
  for (const later of gistsOf(b)) {
    if (later.type === 'name' && !later.category && !displaces && mayBeAnother(a, b)) continue;
    for (const earlier of gistsOf(a)) {
      if (compete(earlier, later) && (await concernSameThing(earlier, later, displaces, alike)))
        return { verdict: 'supersedes', why: 'The later one announces a new value for the same thing.' };
    }
  }
  return undefined;
}
