import { hasVerb } from '../../../english/clause.js';
import { singular } from '../../../english/inflect.js';
import { anySays, isIn, oneOf, render, type Token } from '../../../english/token.js';
import { CONTRASTS, FACETS } from '../../../english/vocabulary/concepts.js';
import { isCompanion, isNameLike } from '../../../english/word-classes.js';
import type { Frame } from '../meaning/frame.js';
import { isSpeaker } from '../meaning/speaker.js';
import { nested, same, within } from '../meaning/term-sets.js';
import { conceptOf } from '../meaning/terms.js';
import { type Comparison, FINDINGS } from './comparison.js';
import { type Gist, gistsOf } from './gist.js';
import type { Alike } from './likeness.js';
import { mayCompete } from './match-topics.js';

/**
 * The last resort, for a claim that announces a change in words whose grammar matches nothing known: it replaces
 * an earlier value of the same type that was said of the same thing.
 */
export async function inferChange(
  earlier: Frame,
  later: Frame,
  alike: Alike,
): Promise<Comparison | undefined> {
  if (!mayReplace(later, earlier)) return undefined;
  const displaces =
    later.transition !== undefined || later.former.length > 0 || anySays(later.tokens, 'instead');
  for (const now of gistsOf(later)) {
    if (now.type === 'name' && !now.category && !displaces && mayBeAnother(earlier, later)) continue;
    for (const before of gistsOf(earlier))
      if (compete(before, now) && (await concernSameThing(before, now, displaces, alike)))
        return FINDINGS.announces;
  }
  return undefined;
}

function mayReplace(later: Frame, earlier: Frame): boolean {
  if (later.time !== 'state' || later.hedged || earlier.time === 'event') return false;
  if ([earlier, later].some(({ additional, attitude }) => additional || attitude)) return false;
  const [first, second] = [earlier, later].map(
    ({ slots }) => slots.find(({ personal }) => personal)?.attribute,
  );
  return !first || !second || first === second;
}

/** "Now" alone may add a value: one takes swimming lessons now, and still French ones. */
function mayBeAnother(earlier: Frame, { clause }: Frame): boolean {
  const isNamed = clause.rest.some(isNameLike);
  if (!isSpeaker(clause.subject)) return !isNamed;
  return earlier.slots[0]?.takes !== 'one' && !(isNamed && hasVerb(clause, 'be'));
}

function compete(a: Gist, b: Gist): boolean {
  return mayCompete(a, b) && !(oneOf(a.type, 'name date') ? nested : same)(a.value, b.value);
}

/** People shorten what they have mentioned before, so the later claim may say less of a thing, but not more. */
async function concernSameThing(a: Gist, b: Gist, displaces: boolean, alike: Alike): Promise<boolean> {
  const onlyEarlier = unshared(a.things, b.things);
  const onlyLater = unshared(b.topic, a.things).filter(({ word }) => !a.category?.includes(word));
  if ([...onlyEarlier, ...onlyLater].some((token) => isIn(token, CONTRASTS))) return false;
  if (onlyLater.length === 0) {
    const actsAlike = displaces || !a.action || !b.action || conceptOf(a.action) === conceptOf(b.action);
    return actsAlike && (needNoTopic(a, b, onlyEarlier) || b.topic.some((token) => isAmong(token, a.things)));
  }
  const earlier = onlyEarlier.length > 0 ? render(onlyEarlier) : a.action;
  if (!earlier || (onlyLater.some(isCompanion) && onlyEarlier.some(isCompanion))) return false;
  return conceptsIn(onlyLater).includes(conceptOf(earlier)) || alike(earlier, render(onlyLater));
}

/** A well-known alternative, an email address and a bare weight say by themselves what they are the value of. */
function needNoTopic(a: Gist, b: Gist, onlyEarlier: Token[]): boolean {
  const isBodyWeight = a.type === 'mass' && b.type === 'mass' && onlyEarlier.length === 0;
  return (a.category !== undefined && a.category === b.category) || a.type === 'email' || isBodyWeight;
}

function unshared(things: Token[], others: Token[]): Token[] {
  return things.filter((token) => !FACETS.has(singular(token.word)) && !isAmong(token, others));
}

function isAmong(token: Token, others: Token[]): boolean {
  return within(conceptsIn([token]), conceptsIn(others));
}

function conceptsIn(tokens: Token[]): string[] {
  return tokens
    .flatMap(({ word }) => word.replaceAll('`', '').split('-'))
    .map((word) => conceptOf(singular(word)));
}
