import { type Clause, hasModal, hasVerb, tenseOf } from '../../../../english/clause.js';
import { anyIs, is, isIn, wording } from '../../../../english/token.js';
import { LIMITING } from '../../../../english/vocabulary/concepts.js';
import { CUES, type Cue } from '../../../../english/vocabulary/discourse.js';
import { OBLIGING } from '../../../../english/vocabulary/verbs.js';
import { isCompanion, isNameLike } from '../../../../english/word-classes.js';
import type { Kind } from '../../../../memory/vocabulary.js';
import type { Frame } from '../frame.js';
import { isSpeaker } from '../speaker.js';

/** The first kind that fits. What its speaker called it counts for more than its grammar. */
export function kindOf(frame: Frame, cues: ReadonlySet<Cue>): Kind {
  const said = wording(frame.tokens);
  if (frame.undecided || cues.has('question')) return 'open_question';
  if (cues.has('assumption') && said.includes('assum')) return 'working_assumption';
  if ((cues.has('lesson') || CUES.lesson.test(said)) && !isPersonalNews(frame, said)) return 'lesson';
  if (frame.decided || cues.has('decision')) return 'decision';
  if (cues.has('rules') || instructs(frame, said)) return 'rule';
  if (frame.attitude || /\bfavou?rite\b/.test(said)) return 'preference';
  if (frame.atWork && /\b(?:always|never|convention)\b/.test(said)) return 'rule';
  if (constrains(frame, said)) return 'constraint';
  if ((frame.hedged && frame.atWork) || cues.has('assumption')) return 'working_assumption';
  if (isEvent(frame, said)) return 'event';
  return namesCompanion(frame.clause) ? 'relation' : 'fact';
}

/** "Turns out I'm allergic" is no lesson. */
function isPersonalNews({ clause, atWork }: Frame, said: string): boolean {
  return clause.subject.some(isCompanion) || (isSpeaker(clause.subject) && !atWork && !/\blearn/.test(said));
}

function instructs({ clause }: Frame, said: string): boolean {
  return (clause.subject.length === 0 && clause.verbs.length > 0) || said.startsWith('the assistant');
}

function constrains({ clause, tokens, negated }: Frame, said: string): boolean {
  return (
    tokens.some((token) => isIn(token, OBLIGING)) ||
    LIMITING.test(said) ||
    (negated && hasModal(clause, 'can'))
  );
}

function isEvent({ time, tokens, clause, slots, ended }: Frame, said: string): boolean {
  if (time === 'event') return true;
  const leavesNoState = tenseOf(clause) === 'past' && slots.length === 0 && !ended;
  return anyIs(tokens, 'DATE') && (time === 'plan' || leavesNoState || /\b(?:died|passed away)\b/.test(said));
}

/** "X's dentist is Dr Vos" */
function namesCompanion(clause: Clause): boolean {
  const { subject, rest } = clause;
  return (
    hasVerb(clause, 'be') &&
    isCompanion(subject.at(-1)) &&
    rest.some(isNameLike) &&
    !is(rest[0], 'PREP', 'DET')
  );
}
