import {
  type Clause,
  hasModal,
  hasVerb,
  isProgressive,
  modalOf,
  tenseOf,
  tokensOf,
  verbOf,
  wordingOf,
} from '../../../../english/clause.js';
import { hasForm, singular } from '../../../../english/inflect.js';
import { endsInPlural, nounPhraseAt } from '../../../../english/noun-phrase.js';
import { anyIs, anySays, is, isIn, oneOf, says, until, wording } from '../../../../english/token.js';
import { UNDECIDED } from '../../../../english/vocabulary/concepts.js';
import { IN_THE_MOMENT, PASSING_STATES, STANDING } from '../../../../english/vocabulary/discourse.js';
import { LONG_WORKS, TROUBLES } from '../../../../english/vocabulary/nouns.js';
import {
  CONVERSATIONAL_VERBS,
  EDITING_VERBS,
  TASK_VERBS,
  WANTING_VERBS,
} from '../../../../english/vocabulary/verbs.js';
import { isCompanion, isHealthWord, isWorkWord } from '../../../../english/word-classes.js';
import { isSpecific } from './informs.js';
import type { Setting } from './setting.js';
import { isStanding } from './standing.js';

/** Decides on one kind of statement, and passes on any other. */
type Verdict = (clause: Clause, setting: Setting) => boolean | undefined;

/** In order: the first that knows the kind decides. */
const VERDICTS: Verdict[] = [
  onOpenQuestion,
  onTalk,
  onModal,
  onWanting,
  onGenerality,
  onState,
  onTrouble,
  onDraft,
];

/** Whether what speakers say of themselves outlasts the conversation. It does, unless it is of a kind known to pass. */
export function lastsOfSpeaker(clause: Clause, setting: Setting): boolean {
  if (IN_THE_MOMENT.test(wording([...clause.verbs, ...clause.rest]))) return false;
  for (const verdictOn of VERDICTS) {
    const lasts = verdictOn(clause, setting);
    if (lasts !== undefined) return lasts;
  }
  return true;
}

/** "We haven't decided whether to shard" is open, and "I wonder whether ..." only asks. */
function onOpenQuestion(clause: Clause, { asking }: Setting): boolean | undefined {
  if (!UNDECIDED.test(wordingOf(clause))) return undefined;
  if (hasVerb(clause, 'tell know wonder see check ask')) return false;
  return isSpecific(clause.rest) || says(clause.subject[0], 'we') || !asking;
}

/** "I see your point" is talk, and "I see a physio every week" is not. */
function onTalk(clause: Clause): boolean | undefined {
  const { rest } = clause;
  if (!CONVERSATIONAL_VERBS.has(verbOf(clause)) || looksAhead(clause)) return undefined;
  const takesThing = hasVerb(clause, 'see know check') && !anyIs(rest, 'WH', 'AUX', 'SUB', 'PRON');
  return takesThing && (isSpecific(rest) || rest.some(isCompanion) || anySays(rest, 'every anymore'));
}

/** "looking for a flat", "expecting twins", "thinking of moving" */
function looksAhead(clause: Clause): boolean {
  const { rest } = clause;
  if (hasVerb(clause, 'look')) return says(rest[0], 'for after');
  if (!isProgressive(clause)) return false;
  if (hasVerb(clause, 'expect')) return rest.some(isCompanion);
  return hasVerb(clause, 'think') && says(rest[0], 'of about') && hasForm(rest[1], 'ing');
}

function onModal(clause: Clause, setting: Setting): boolean | undefined {
  const modal = modalOf(clause);
  const isTask = TASK_VERBS.has(verbOf(clause));
  if (modal === 'would') return anySays(clause.verbs, 'rather prefer') || wouldLikeForGood(clause, setting);
  if (isMusing(clause)) return false;
  if (oneOf(modal, 'will might may should'))
    return isSpecific(clause.rest) || isStanding(clause) || (setting.amongPeople && !isTask);
  // "I can send the file" offers, and "I can't have gluten" tells.
  if (modal === 'can' && isTask && !hasVerb(clause, 'have do handle'))
    return isSpecific(clause.rest) && !setting.asking;
  return undefined;
}

function isMusing(clause: Clause): boolean {
  if (hasModal(clause, 'can')) return anySays(tokensOf(clause), 'maybe perhaps');
  return hasModal(clause, 'could') || (hasModal(clause, 'should') && says(clause.subject[0], 'i'));
}

function wouldLikeForGood(clause: Clause, setting: Setting): boolean {
  const isRequest = setting.asking && !setting.amongPeople && !STANDING.test(wording(clause.rest));
  return hasVerb(clause, 'like love') && !isRequest && isLastingWish(clause, setting);
}

function onWanting(clause: Clause, setting: Setting): boolean | undefined {
  if (!WANTING_VERBS.has(verbOf(clause))) return undefined;
  if (tenseOf(clause) === 'past') return isTaskInHand(clause, setting) ? false : undefined;
  const isRequirement = says(clause.subject[0], 'we') && hasVerb(clause, 'need') && isSpecific(clause.rest);
  return (isRequirement && !setting.asking) || isLastingWish(clause, setting);
}

/** "I want to remove the second item" tells an assistant what to do, and "I'm trying to design a schema" what to help with. */
function isTaskInHand(clause: Clause, { amongPeople, asking }: Setting): boolean {
  const [to, action, ...object] = clause.rest;
  if (amongPeople || !says(to, 'to')) return false;
  return isIn(action, EDITING_VERBS) || (asking && hasVerb(clause, 'try') && object.some(isWorkWord));
}

/** Wanting is lasting when it is a wish for one's life or a standing preference, not the present request. */
function isLastingWish(clause: Clause, setting: Setting): boolean {
  const { amongPeople, asking } = setting;
  const { rest } = clause;
  if (isStanding(clause)) return true;
  if (isTaskInHand(clause, setting)) return false;
  const action = says(rest[0], 'to') ? rest[1] : undefined;
  if (amongPeople) return !isIn(action, CONVERSATIONAL_VERBS);
  if (!action) {
    if (says(rest[0], 'you for a an the some help')) return false;
    return endsInPlural(nounPhraseAt(rest)) ? !asking : rest.some(isHealthWord);
  }
  const isAmbition = !isIn(action, TASK_VERBS) || (says(action, 'be') && says(rest[2], 'a an'));
  const isArranged = rest.filter((token) => is(token, 'NAME', 'DATE')).length > 1;
  return isAmbition || isArranged || (!asking && isSpecific(rest));
}

/** "We all need a break" is about nobody. */
function onGenerality({ subject, verbs }: Clause, { amongPeople }: Setting): false | undefined {
  return amongPeople && says(subject[0], 'we') && anySays([...subject, ...verbs], 'all') ? false : undefined;
}

/** "I'm tired" passes. "I'm nervous about the move to Oslo in May" tells of the move. */
function onState(clause: Clause): boolean | undefined {
  const { verbs, rest } = clause;
  if (hasVerb(clause, 'be') && says(rest[0], 'off') && says(rest[1], 'to') && !isSpecific(rest)) return false;
  const at = until(rest, (token) => !is(token, 'ADV', 'NOT', 'DET') && !says(token, 'bit little'));
  const state = hasVerb(clause, 'be get') ? rest[at] : verbs.at(-1);
  const apologizes = says(state, 'afraid') && is(rest[at + 1], 'PRON');
  if (apologizes || says(state, 'sure curious sorry glad confused')) return false;
  return isIn(state, PASSING_STATES) ? isSpecific(rest) && rest.length > 3 : undefined;
}

/** "I'm getting an error" is gone once it is fixed. */
function onTrouble(clause: Clause, { amongPeople }: Setting): boolean | undefined {
  const { rest } = clause;
  const reportsTrouble =
    hasVerb(clause, 'get have run hit encounter experience face') &&
    rest.some(({ word }) => TROUBLES.has(singular(word)));
  return reportsTrouble && !amongPeople ? rest.some(isHealthWord) : undefined;
}

/** "I'm writing an email" only sets up the request, unlike "I'm writing a novel". */
function onDraft(clause: Clause, { asking }: Setting): boolean | undefined {
  if (!asking || !isProgressive(clause) || !hasVerb(clause, 'write make draft put do')) return undefined;
  return isSpecific(clause.rest) || clause.rest.some((token) => isIn(token, LONG_WORKS));
}
