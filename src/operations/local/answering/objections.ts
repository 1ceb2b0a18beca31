import { toMs } from '../../../memory/time.js';
import type { Recollection } from '../../operations.js';
import { tag } from '../english/tag.js';
import { tokenize } from '../english/tokenize.js';
import type { Candidate } from './candidate.js';
import { isRelation, nounRuns, type Question } from './read-question.js';
import { termsOf } from './terms.js';
import { type Sentence, wantsHistory } from './weigh-sentences.js';
import { LIMITS } from './weights.js';

const SITTING_MS = 3 * 3_600_000;
/** A turn with fewer terms is an acknowledgement, and carries no topic on. */
const TERMS_OF_A_TURN = 4;

type Test = (term: string) => boolean;

/** A reader always finds some span. This says why the best there is still doesn't answer the question. */
export function objectionTo(question: Question, candidate: Candidate, all: Sentence[]): string | undefined {
  const { sentence, signals } = candidate;
  if (sentence.signals.untrusted || signals.doubt) return 'What was recalled does not state it as fact.';

  const setting = settingOf(sentence, all);
  const isNear: Test = (term) => setting.has(term);
  const isRecalled: Test = (term) => all.some(({ around }) => around.has(term));
  const isLenient = mayBeReworded(question, sentence);
  const isTold = isLenient ? isRecalled : isNear;

  const isNamed = question.names.length > 0 && question.names.every((name) => name.every(isNear));
  if (
    sentence.signals.foreign ||
    isMisattributed(sentence, all) ||
    (!isNamed && !question.relations.every(isTold))
  ) {
    return 'What was recalled is about someone else.';
  }
  const isElsewhere =
    question.names.some((name) => !name.some(isTold)) ||
    (!isLenient && lacksTopic(question, candidate, isNear)) ||
    namesAnother(question, candidate, isNear);
  if (isElsewhere) return 'What was recalled is about something else.';
  return !isLenient && isWrongKind(question, candidate, isNear)
    ? 'What was recalled does not say.'
    : undefined;
}

/** A long question loses words to rewording, a dialogue leaves them unsaid, and "before X" names what its answer doesn't. */
function mayBeReworded(question: Question, { item, signals }: Sentence): boolean {
  if (wantsHistory(question) && signals.context > 0) return true;
  const { terms, covered } = isInDialogue(item) ? LIMITS.rewordedInDialogue : LIMITS.reworded;
  return question.terms.length >= terms && signals.context >= covered;
}

function isInDialogue({ repliesTo = '' }: Recollection): boolean {
  return termsOf(repliesTo).length >= TERMS_OF_A_TURN;
}

/** The terms that a sentence can take for granted. In a dialogue, these include all of its sitting. */
function settingOf({ item, around }: Sentence, all: Sentence[]): Set<string> {
  const before = termsOf(item.repliesTo ?? '');
  const inDialogue = isInDialogue(item);
  const sitting = all.filter(
    (other) => inDialogue && Math.abs((toMs(other.item.date) ?? 0) - (toMs(item.date) ?? 0)) < SITTING_MS,
  );
  return new Set([...around, ...before, ...sitting.flatMap((other) => [...other.around])]);
}

/** The question's words are someone else's, and it has put them to the wrong person. */
function isMisattributed(chosen: Sentence, all: Sentence[]): boolean {
  if (chosen.signals.sentence >= LIMITS.whole) return false;
  const matchOf = ({ signals }: Sentence): number =>
    signals.context + signals.prompt / 2 + 2 * signals.recall;
  const best = (foreign: boolean): number =>
    Math.max(...all.filter(({ signals }) => signals.foreign === foreign && !signals.outward).map(matchOf));
  return best(true) > best(false) + LIMITS.misattributed;
}

/** None of the things that the question is about is there. */
function lacksTopic({ terms, things, focus }: Question, { signals }: Candidate, isNear: Test): boolean {
  const wanted = termsOf(focus);
  const topics = things.flat().filter((term) => !wanted.includes(term));
  if (topics.length > 0) return !topics.some(isNear);
  return terms.length > 0 && !terms.some(isNear) && Number(signals.fit ?? 0) < LIMITS.fitAlone;
}

/** It has a sibling in the place of the question's thing: "billing service" for "orders service". */
function namesAnother({ things, terms }: Question, candidate: Candidate, isNear: Test): boolean {
  const runs = nounRuns(tag(tokenize(candidate.sentence.text))).map(termsOf);
  const isOther = (told?: string): boolean =>
    told !== undefined && !terms.includes(told) && !candidate.terms.includes(told);
  return things.some((thing) => {
    const [modifier, head] = thing.slice(-2);
    if (modifier === undefined || head === undefined) return false;
    return runs.some(
      (run) =>
        (run.at(-1) === head && !isNear(modifier) && isOther(run.at(-2))) ||
        (run.at(-2) === modifier && !isNear(head) && isOther(run.at(-1))),
    );
  });
}

/** Nothing names the kind of thing that is wanted, and the span doesn't look like one. */
function isWrongKind(question: Question, candidate: Candidate, isNear: Test): boolean {
  const { focus, wantsAnything } = question;
  const { text, signals, sentence } = candidate;
  if (signals.fit === undefined || wantsAnything || termsOf(focus).slice(-1).every(isNear)) return false;
  if (/\b(?:number|version|port)$/i.test(focus)) return !/\d/.test(text);
  const reading = Number(signals.reader);
  if (reading >= LIMITS.sure && saysNothingElse(question, candidate)) return false;
  // A figure, a path or a title says little to the embedder, so there the reader is believed sooner.
  const isQuoted = ['"', '“', '`'].some((mark) => sentence.text.includes(mark + text));
  if ((isQuoted || /[\d/_]/.test(text)) && reading >= LIMITS.sure / 2 && !signals.echo) return false;
  const fit = Number(signals.fit) * (1 - Number(signals.echo));
  return fit < (reading < LIMITS.sure ? LIMITS.fitUnsure : LIMITS.fit);
}

/** The sentence is the question with its gap filled: "Our keys are ULIDs", asked "What format are our keys?". */
function saysNothingElse({ text, terms }: Question, { sentence, terms: given }: Candidate): boolean {
  const known = new Set([...termsOf(`${text} user`), ...given]);
  const stated = termsOf(sentence.text);
  return (
    stated.some((term) => terms.includes(term)) && stated.every((term) => known.has(term) || isRelation(term))
  );
}
