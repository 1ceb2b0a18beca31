import { type Clause, hasVerb, tenseOf, tokensOf } from '../../../../english/clause.js';
import { nounPhraseAt } from '../../../../english/noun-phrase.js';
import { anyIs, except, is, says, supplied, type Token, wording } from '../../../../english/token.js';
import { ADDITION, HEDGES, RECENCY, UNDECIDED } from '../../../../english/vocabulary/concepts.js';
import { WORK } from '../../../../english/vocabulary/nouns.js';
import { isCompanion, isNameLike, isTechnicalLiteral, isWorkWord } from '../../../../english/word-classes.js';
import type { Frame } from '../frame.js';
import type { Slot } from '../slots/slot.js';
import { slotsOf } from '../slots/slots-of.js';
import { conceptOf, termsOf } from '../terms.js';
import { LIKE_TERM } from './attitude.js';
import { parseClaim } from './parse-claim.js';
import { plainClause } from './plain-clause.js';
import { type Predication, predicationOf } from './predication.js';
import { merelyHappened, tentativeTimeOf } from './time.js';

/** Reads a claim in steps: its plainest grammar, what its verb does, its time, its slots, and whom it is about. */
export function analyse(claim: string, speakers: string[]): Frame {
  const { tokens, core, sequel, owner } = parseClaim(claim, speakers);
  const said = wording(core);
  const predication = predicationOf(plainClause(core), said);
  const { clause, former, transition, attitude, ending, ended, denials } = predication;
  const subject = except(clause.subject, former);

  const tentative = tentativeTimeOf(predication);
  const isUndatedPlan = tentative === 'plan' && !anyIs(clause.rest, 'DATE');
  const slots = isUndatedPlan
    ? []
    : slotsOf({ ...clause, subject }, { transition, liked: attitude?.object, said });
  const time = tentative === 'state' && merelyHappened(predication, slots) ? 'event' : tentative;

  return {
    tokens,
    clause,
    owner,
    roles: rolesIn(clause, slots),
    names: namesIn(subject),
    terms: termsOfClaim(predication, subject, sequel),
    slots: slots.map((one) => atTime(one, time)),
    former: termsOf(former),
    transition,
    time,
    negated: predication.negated,
    deniesInside: anyIs(except([...clause.lead, ...subject, ...clause.rest, ...sequel], denials), 'NOT'),
    ended,
    object: termsOf(nounPhraseAt(ending ?? [])),
    attitude: attitude !== undefined,
    changed: marksChange(predication, time),
    additional: ADDITION.test(said),
    decided: predication.decided,
    undecided: UNDECIDED.test(said),
    hedged: clause.hedged === true || HEDGES.test(said),
    atWork: tokensOf(clause).some((token) => isWorkWord(token) || isTechnicalLiteral(token)),
  };
}

/** A verb of liking, ending or change is left out, so that "gave up chess" meets "plays chess". */
function termsOfClaim(predication: Predication, subject: Token[], sequel: Token[]): string[] {
  const { clause, attitude, ending, transition, ended } = predication;
  const predicate = attitude?.object ?? ending ?? [...(transition ? [] : clause.verbs), ...clause.rest];
  const content = [...clause.lead, ...subject, ...predicate].filter((token) => !(ended && is(token, 'DATE')));
  return [...new Set([...termsOf([...content, ...sequel]), ...(attitude ? [LIKE_TERM] : [])])];
}

/** Events never compete, and plans only over their dates. */
function atTime(one: Slot, time: Frame['time']): Slot {
  if (time === 'state') return one;
  return { ...one, takes: time === 'plan' && one.type === 'date' ? 'several' : 'many' };
}

function marksChange(predication: Predication, time: Frame['time']): boolean {
  const { clause, said, transition, former, ended, decided, begins, settles } = predication;
  if (transition || ended || decided || former.length > 0) return true;
  return time === 'state' && (RECENCY.test(said) || ((begins || settles) && tenseOf(clause) !== 'present'));
}

/** The relatives and acquaintances whom a claim is about. In "X's dentist is Dr Vos", the dentist is an attribute. */
function rolesIn(clause: Clause, slots: Slot[]): string[] {
  const { subject } = clause;
  const namesRole =
    hasVerb(clause, 'be') &&
    slots.some(({ type, head = '' }) => type === 'name' && isCompanion(supplied(head, 'NOUN')));
  // "The package manager" is nobody.
  const isSoftware = (role: Token): boolean =>
    says(role, 'manager client') && subject.some(({ word }) => WORK.has(word) && word !== role.word);
  return subject
    .filter(isCompanion)
    .slice(0, namesRole ? -1 : undefined)
    .filter((role) => !isSoftware(role))
    .map(({ word }) => conceptOf(word));
}

function namesIn(subject: Token[]): string[] {
  const isName = (token: Token, index: number): boolean => {
    if (is(token, 'NUM')) return index > 0;
    const isSurelyName = is(token, 'NAME', 'CODE') || (isNameLike(token) && isCompanion(subject[index - 1]));
    return isSurelyName && !isWorkWord(token);
  };
  return termsOf(subject.filter(isName));
}
