import { type Clause, hasVerb, tenseOf, tokensOf } from '../../../../english/clause.js';
import { isIn, says } from '../../../../english/token.js';
import { SECOND_PERSON } from '../../../../english/vocabulary/grammar.js';
import { hasSpeakerAsSubject, informs } from './informs.js';
import { isClear } from './is-clear.js';
import { lastsOfOthers } from './lasts-of-others.js';
import { lastsOfSpeaker } from './lasts-of-speaker.js';
import type { Setting } from './setting.js';
import { isStanding, isStandingCommand, isStandingPermission } from './standing.js';

/** Whether a clause is worth remembering: it is clear without its conversation, it informs, and it lasts. */
export function isWorthKeeping(clause: Clause, setting: Setting): boolean {
  const { subject, verbs } = clause;
  const addressesListener = tokensOf(clause).some((token) => isIn(token, SECOND_PERSON));
  if (!isClear(clause) || (addressesListener && setting.amongPeople)) return false;
  if (subject.length === 0) return isStandingCommand(clause, setting);

  const isMisreadCommand = verbs.length === 1 && hasVerb(clause, 'let');
  if (isMisreadCommand || !informs(clause)) return false;
  if (says(subject[0], 'you')) return isStandingPermission(clause);
  if (addressesListener && !guidesListener(clause)) return false;
  return hasSpeakerAsSubject(clause) ? lastsOfSpeaker(clause, setting) : lastsOfOthers(clause, setting);
}

/** "I like it when you're brief" lasts, and "I sent you the file" doesn't. */
function guidesListener(clause: Clause): boolean {
  return hasVerb(clause, 'prefer like hate love') || (isStanding(clause) && tenseOf(clause) !== 'past');
}
