import {
  type Clause,
  hasModal,
  hasVerb,
  isPassive,
  isProgressive,
  modalOf,
  tenseOf,
  tokensOf,
  verbOf,
  wordingOf,
} from '../../../../english/clause.js';
import { baseOf } from '../../../../english/inflect.js';
import { endsInPlural, headOf } from '../../../../english/noun-phrase.js';
import { anyIs, anySays, is, isIn, isNominal, says, type Token } from '../../../../english/token.js';
import { UNDECIDED } from '../../../../english/vocabulary/concepts.js';
import { FIRST_PERSON } from '../../../../english/vocabulary/grammar.js';
import { BELONGINGS, ON_SCREEN } from '../../../../english/vocabulary/nouns.js';
import { CONVERSATIONAL_VERBS, MALFUNCTIONS, OBLIGING } from '../../../../english/vocabulary/verbs.js';
import { isCompanion, isWorkWord } from '../../../../english/word-classes.js';
import { isSpecific } from './informs.js';
import { isDeclared, type Setting } from './setting.js';

/** Whether a statement about anyone or anything but the speaker lasts. It must be tied to the speaker, or be specific. */
export function lastsOfOthers(clause: Clause, setting: Setting): boolean {
  const { subject, rest } = clause;
  if (!namesItsSubject(clause) || isTalk(clause)) return false;
  if (isDeclared(setting) || UNDECIDED.test(wordingOf(clause))) return true;
  if (!setting.amongPeople && isPassingReport(clause)) return false;

  if (subject.some((token) => isIn(token, FIRST_PERSON) || isCompanion(token)))
    return !isOnScreen(subject) || BELONGINGS.has(headOf(subject)) || isSpecific(rest);
  if (isAboutThingInHand(clause) || isDictated(clause, setting)) return false;
  if (involvesSpeaker(clause, setting)) return true;
  if (setting.amongPeople) return anyIs(subject, 'NAME') && isSpecific(rest);
  // "A train leaves at three" sets a scene.
  if (says(subject[0], 'a an') && !obliges(clause)) return false;
  return tokensOf(clause).some(isWorkWord) ? isFactOfWork(clause, setting) : isFactOfWorld(clause);
}

function namesItsSubject({ subject }: Clause): boolean {
  return (
    subject.some(isNominal) ||
    anyIs(subject, 'DATE', 'ADJ') ||
    says(subject[0], 'there everyone nobody everything')
  );
}

/** "That idea would work", "the plan sounds good" */
function isTalk(clause: Clause): boolean {
  return (
    hasModal(clause, 'would could') ||
    (CONVERSATIONAL_VERBS.has(verbOf(clause)) && !hasVerb(clause, 'expect check'))
  );
}

function obliges(clause: Clause): boolean {
  return (
    tokensOf(clause).some((token) => isIn(token, OBLIGING)) ||
    /\b(?:always|never|ha(?:s|ve) to|needs? to)\b/.test(wordingOf(clause))
  );
}

/** "The build is running" and "the tests fail" are stale within the hour. */
function isPassingReport(clause: Clause): boolean {
  const { subject } = clause;
  if (obliges(clause) || subject.some(isCompanion) || anyIs(tokensOf(clause), 'DATE')) return false;
  return isProgressive(clause) ? !anyIs(subject, 'NAME') : reportsMalfunction(clause);
}

function reportsMalfunction(clause: Clause): boolean {
  // "Errors are sent to Sentry" tells how things are set up.
  if (isPassive(clause) && isSpecific(clause.rest)) return false;
  const tokens = tokensOf(isPassive(clause) ? { ...clause, subject: [] } : clause);
  return tokens.some((token, index) => {
    const next = tokens[index + 1];
    const isPartOfPhrase = (is(token, 'NOUN', 'ADJ') && is(next, 'NOUN')) || says(next, 'to');
    return MALFUNCTIONS.has(is(token, 'VERB') ? baseOf(token.word) : token.word) && !isPartOfPhrase;
  });
}

function isOnScreen(subject: Token[]): boolean {
  return ON_SCREEN.has(headOf(subject));
}

/** "The email should be short" is about a draft. "The login page must load in 2s" names a thing that stays. */
function isAboutThingInHand(clause: Clause): boolean {
  const { subject, rest } = clause;
  if (!isOnScreen(subject)) return false;
  const isBeingShaped = modalOf(clause) !== undefined || tenseOf(clause) === 'past' || anyIs(subject, 'OF');
  if (says(subject[0], 'the') && isBeingShaped && !hasModal(clause, 'must')) return true;
  const isQualified = subject.filter((token) => is(token, 'NOUN', 'NAME', 'CODE', 'ADJ')).length > 1;
  return !endsInPlural(subject) && !(isQualified && (obliges(clause) || isSpecific(rest)));
}

/** Said for a draft, "the budget is $5,000" means nothing without it. A name, or "the rent", still does. */
function isDictated({ subject }: Clause, { dictating }: Setting): boolean {
  return dictating && !anyIs(subject, 'NAME') && !BELONGINGS.has(headOf(subject));
}

function involvesSpeaker(clause: Clause, { amongPeople, asking }: Setting): boolean {
  const tokens = tokensOf(clause);
  if (!tokens.some((token) => isIn(token, FIRST_PERSON))) return false;
  return amongPeople || !asking || isSpecific(tokens) || says(clause.rest[0], 'my our me us');
}

function isFactOfWork(clause: Clause, { asking }: Setting): boolean {
  const tellsHowItIs = !asking && tenseOf(clause) === 'present' && clause.rest.some(isNominal);
  return tellsHowItIs || obliges(clause) || isSpecific(tokensOf(clause));
}

function isFactOfWorld(clause: Clause): boolean {
  const { subject, rest } = clause;
  if (isSpecific(rest) || anySays(tokensOf(clause), 'allowed permitted banned forbidden required must'))
    return true;
  if (!rest.some(isNominal)) return isSpecific(subject) && says(rest.at(-1), 'off over');
  const hasChanged =
    says(subject[0], 'the') && /\b(?:these days|nowadays|instead|rather than)\b/.test(wordingOf(clause));
  return hasChanged || isSpecific(subject);
}
