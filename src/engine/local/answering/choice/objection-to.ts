import { wantsHistory } from '../../../../english/question-form.js';
import { tag } from '../../../../english/tag.js';
import { tokenize } from '../../../../english/tokens.js';
import { toMs } from '../../../../memory/time.js';
import type { Recollection } from '../../../operations.js';
import type { Candidate } from '../candidates/candidate.js';
import type { Sentence } from '../evidence/weigh-sentences.js';
import { nounRuns, type Question } from '../read-question.js';
import { termsOf } from '../terms.js';
import { LIMITS } from '../weights.js';

/** Messages this close in time are of one sitting. */
const SITTING_MS = 3 * 3_600_000;
/** A turn with fewer terms is an acknowledgement, and carries no topic on. */
const TERMS_OF_A_TURN = 4;

type Test = (term: string) => boolean;

/** A reader always finds some span. This says why the best there is still doesn't answer the question. */
export function objectionTo(question: Question, candidate: Candidate, all: Sentence[]): string | undefined {
  const { sentence, signals } = candidate;
  if (sentence.signals.untrusted || signals.doubt) return 'What was recalled does not state it as fact.';

  const dialogue = dialogueAround(sentence, all);
  const setting = new Set([
    ...termsOf(sentence.item.repliesTo ?? ''),
    ...[sentence, ...dialogue].flatMap(({ around }) => [...around]),
  ]);
  const isNear: Test = (term) => setting.has(term);
  const isRecalled: Test = (term) => all.some(({ around }) => around.has(term));
  const isLenient = mayBeReworded(question, sentence, dialogue.length > 0);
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
  return !isLenient && isUnanswered(candidate) ? 'What was recalled does not say.' : undefined;
}

/** A long question loses words to rewording, a dialogue leaves them unsaid, and "before X" names what its answer doesn't. */
function mayBeReworded(question: Question, { signals }: Sentence, inDialogue: boolean): boolean {
  if (wantsHistory(question) && signals.context > 0) return true;
  const { terms, covered } = inDialogue ? LIMITS.rewordedInDialogue : LIMITS.reworded;
  return question.terms.length >= terms && signals.context >= covered;
}

/** The sentences of its sitting, if that was a dialogue. It can take their words for granted. */
function dialogueAround({ item }: Sentence, all: Sentence[]): Sentence[] {
  const sitting = all.filter(
    (other) => Math.abs((toMs(other.item.date) ?? 0) - (toMs(item.date) ?? 0)) < SITTING_MS,
  );
  const isDialogue = sitting.some((other) => termsOf(other.item.repliesTo ?? '').length >= TERMS_OF_A_TURN);
  return isDialogue ? sitting : [];
}

/** The question's words are someone else's, and it has put them to the wrong person. */
function isMisattributed(chosen: Sentence, all: Sentence[]): boolean {
  if (chosen.signals.sentence >= LIMITS.whole) return false;
  const matchOf = ({ signals }: Sentence): number =>
    signals.context + signals.prompt / 2 + 2 * signals.recall;
  // A claim that names nobody, such as a rule, may be that person's own.
  const told = all.filter(
    ({ item, signals }) => !signals.outward && !(signals.foreign && isImpersonal(item)),
  );
  const best = (foreign: boolean): number =>
    Math.max(...told.filter(({ signals }) => signals.foreign === foreign).map(matchOf));
  return best(true) > best(false) - LIMITS.ownLead;
}

function isImpersonal({ speaker, statement, text }: Recollection): boolean {
  return speaker === undefined && !(statement?.entity && text.includes(statement.entity));
}

/** None of the things that the question is about is there. */
function lacksTopic({ terms, things, focus }: Question, { signals }: Candidate, isNear: Test): boolean {
  const wanted = termsOf(focus);
  const topics = things.flat().filter((term) => !wanted.includes(term));
  if (topics.length > 0) return !topics.some(isNear);
  return terms.length > 0 && !terms.some(isNear) && (signals.reading ?? 0) < LIMITS.sure;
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

/** The reader sees no answer in the text. It takes "I moved to Linz" for none to "Where do I live?", so words can outvote it. */
function isUnanswered({ signals: { reading }, sentence }: Candidate): boolean {
  if (reading === undefined) return false;
  return reading < (sentence.signals.context >= LIMITS.settled ? LIMITS.denied : LIMITS.unsure);
}
