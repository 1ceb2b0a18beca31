import { hasVerb } from '../../../english/clause.js';
import { oneOf } from '../../../english/token.js';
import type { Frame } from '../meaning/frame.js';
import { isSpeaker } from '../meaning/speaker.js';
import { inCommon, nested, same, within } from '../meaning/term-sets.js';
import { compareDenial } from './compare-denial.js';
import { compareSlots } from './compare-slots.js';
import { type Comparison, FINDINGS, type Telling } from './comparison.js';
import { givesUp } from './gives-up.js';
import { haveOtherOwners, holderOf, holderTermsOf } from './holder.js';
import { swapsRoles } from './swaps-roles.js';

/** Decides from structure alone how a later claim bears on an earlier one. Gives nothing when structure doesn't show. */
export function compareFrames(earlier: Frame, later: Frame, telling: Telling): Comparison | undefined {
  const found = compareTerms(earlier, later, telling);
  return found?.verdict === 'duplicate' && swapsRoles(earlier, later) ? FINDINGS.otherRoles : found;
}

function compareTerms(earlier: Frame, later: Frame, telling: Telling): Comparison | undefined {
  if (settlesQuestion(later, earlier, telling)) return FINDINGS.settles;
  const holder = holderOf(earlier, later);
  if (!holder) return FINDINGS.otherHolder;
  if (earlier.undecided !== later.undecided) return FINDINGS.onlyAsks;

  if (earlier.negated !== later.negated) return compareDenial(earlier, later, holder);
  if (earlier.deniesInside !== later.deniesInside && nested(earlier.terms, later.terms))
    return same(earlier.terms, later.terms) ? FINDINGS.denies : FINDINGS.otherDenial;
  if (holder === 'same' && repeats(later, earlier)) return FINDINGS.sameWords;
  if (earlier.negated) return FINDINGS.bothDeny;

  if (holder === 'same' && (namesOnlyValue(earlier, later) || namesOnlyValue(later, earlier)))
    return FINDINGS.sameValue;
  if (givesUp(later, earlier)) return FINDINGS.namesOldValue;
  const fulfils = earlier.time === 'plan' && later.time === 'state';
  if (earlier.time !== later.time && !fulfils) return FINDINGS.otherTime;
  return compareSlots(earlier, later, holder, telling);
}

/** It picks one of an open question's options. */
function settlesQuestion(answer: Frame, question: Frame, { changed }: Telling): boolean {
  const isFirm = !answer.undecided && !answer.negated && !answer.hedged;
  if (!question.undecided || !isFirm || haveOtherOwners(question, answer)) return false;
  const picksOption =
    within(answer.terms, question.terms) || answer.slots.some(({ value }) => within(value, question.terms));
  return picksOption && (changed || inCommon(answer.terms, question.terms).length > 1);
}

function repeats(later: Frame, earlier: Frame): boolean {
  const isToldAlike = earlier.time === later.time && earlier.hedged === later.hedged && !later.additional;
  const isOfSame = nested(holderTermsOf(earlier), holderTermsOf(later));
  return later.terms.length > 0 && same(earlier.terms, later.terms) && isToldAlike && isOfSame;
}

/** "Is a piano tuner" says no more than "works as a piano tuner". */
function namesOnlyValue(brief: Frame, full: Frame): boolean {
  const areOwnStates = [brief, full].every(
    ({ time, clause }) => time === 'state' && isSpeaker(clause.subject),
  );
  if (!areOwnStates || brief.attitude || !hasVerb(brief.clause, 'be')) return false;
  return full.slots.some(
    ({ attribute, value }) => oneOf(attribute, 'occupation works_at') && same(value, brief.terms),
  );
}
