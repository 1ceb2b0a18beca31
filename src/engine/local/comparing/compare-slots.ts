import { REGIONS } from '../../../english/vocabulary/nouns.js';
import type { Frame } from '../meaning/frame.js';
import { isTimeType } from '../meaning/measures.js';
import { isWorded, type Slot } from '../meaning/slots/slot.js';
import { isSpeaker } from '../meaning/speaker.js';
import { inCommon, nested, same, within, without } from '../meaning/term-sets.js';
import { type Comparison, FINDINGS, type Telling } from './comparison.js';
import { type Holder, holderTermsOf } from './holder.js';
import { matchTopics, PERIOD_TERMS } from './match-topics.js';

/** A slot of each claim that may be the same attribute. */
interface Pair {
  before: Slot;
  now: Slot;
  sure: boolean;
}

/** Compares the values that two claims give the attributes which they share. */
export function compareSlots(
  earlier: Frame,
  later: Frame,
  holder: Holder,
  telling: Telling,
): Comparison | undefined {
  const pairs = pairSlots(earlier, later, holder, telling);
  const differing = pairs.filter((pair) => differ(pair, telling));
  if (differing.length === 0) return restates(earlier, later, pairs) ? FINDINGS.sameValue : undefined;

  const conflicts = conflictsAmong(differing, telling);
  const standsBeside = later.additional || (earlier.additional && !telling.corrects);
  if (conflicts.length === 0 || standsBeside) return undefined;
  const isGuess = later.hedged && !earlier.hedged && !telling.changed;
  return !isGuess && conflicts.some(({ sure, now }) => sure && !now.doubtful)
    ? FINDINGS.newValue
    : FINDINGS.mayBeNewValue;
}

function pairSlots(earlier: Frame, later: Frame, holder: Holder, { changed }: Telling): Pair[] {
  const holders = [earlier, later].flatMap(holderTermsOf);
  const isMentioned = holder === 'mentioned';
  // A person's attribute is not that of someone whom the other claim only mentions.
  const skipsPersonal =
    isMentioned &&
    [earlier, later].some((frame) => isSpeaker(frame.clause.subject) || holderTermsOf(frame).length === 0);
  const mayBeAnothers = isMentioned && !changed && !within(holders, inCommon(earlier.terms, later.terms));
  // "Handicap's down to 19" left out what "my golf handicap is 16" spells out.
  const mayBeShortened = changed || (earlier.transition !== undefined && !earlier.owner);

  return earlier.slots.flatMap((before) =>
    later.slots.flatMap((now) => {
      if (skipsPersonal && (before.personal || now.personal)) return [];
      const match = matchTopics(before, now, holders, mayBeShortened);
      return match ? [{ before, now, sure: match === 'sure' && !mayBeAnothers }] : [];
    }),
  );
}

function differ({ before, now }: Pair, { changed }: Telling): boolean {
  if (!changed && mayBothHold(before, now)) return false;
  if (before.type === 'date')
    return !before.value.some((a) => now.value.some((b) => a.includes(b) || b.includes(a)));
  // "Senior nurse" only says more than "nurse", unless it is told as a change.
  const maySayMore = isWorded(before) && !(changed && before.attribute === 'occupation');
  return maySayMore ? !nested(before.value, now.value) : !same(before.value, now.value);
}

function mayBothHold(a: Slot, b: Slot): boolean {
  if (a.attribute === 'lives_in')
    return REGIONS.has(a.text.toLowerCase()) !== REGIONS.has(b.text.toLowerCase());
  // In "shelf 1 has code 11", the first number says which.
  const areNumberPairs = a.type === 'number' && a.value.length > 1 && b.value.length > 1;
  return areNumberPairs && a.value[0] !== b.value[0] && a.value[1] !== b.value[1];
}

/** The pairs whose attribute has no room for both values. */
function conflictsAmong(differing: Pair[], { changed, corrects }: Telling): Pair[] {
  if (corrects) return differing;
  if (!changed && areOtherOccasions(differing)) return [];
  const leavesRoom = ({ takes }: Slot): boolean => takes === 'many' || (takes === 'several' && !changed);
  return differing.filter(({ before, now }) => !leavesRoom(before) && !leavesRoom(now));
}

/** Monday's class at six and Friday's at seven are two classes. */
function areOtherOccasions(differing: Pair[]): boolean {
  const types = [...new Set(differing.map(({ before }) => before.type))];
  return (
    types.length > 1 && (types.includes('weekday') || (types.includes('clock') && !types.every(isTimeType)))
  );
}

/** They agree on a value, and at least one of them says nothing else. */
function restates(earlier: Frame, later: Frame, pairs: Pair[]): boolean {
  const agreed = pairs.filter(({ sure, before, now }) => sure && same(before.value, now.value));
  if (agreed.length === 0 || earlier.time !== later.time) return false;
  const explained = [
    ...[earlier, later].flatMap(holderTermsOf),
    ...PERIOD_TERMS,
    ...agreed.flatMap(({ before, now }) => [...before.topic, ...now.topic, ...before.value]),
  ];
  const addsTo = (frame: Frame, other: Frame): boolean => {
    // A well-known attribute has its own verb, which is no news.
    const allowance = frame.slots[0]?.personal ? 1 : 0;
    const hasOtherValue = frame.slots.some(({ value }) => !within(value, other.terms));
    return hasOtherValue || without(frame.terms, [...other.terms, ...explained]).length > allowance;
  };
  return !addsTo(earlier, later) || !addsTo(later, earlier);
}
