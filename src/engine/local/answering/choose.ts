import { describeDate } from '../../../english/dates.js';
import { wantsHistory } from '../../../english/question-form.js';
import { tag } from '../../../english/tag.js';
import { tokenize } from '../../../english/tokens.js';
import { toMs } from '../../../memory/time.js';
import { type AnswerSource, abstention, type OutputOf } from '../../operations.js';
import { type CandidateAnswer, candidateOf, isAssumed } from './candidates.js';
import { mayHaveChanged, nounRuns, type Question, termsOf } from './question.js';
import { coverageOf, type Sentence } from './sentences.js';
import { LIMITS } from './signals.js';

export const UNSAID = 'What was recalled does not say.';
const ABOUT_ANOTHER = 'What was recalled is about someone else.';

/** Answers with the likeliest words, or several for a list, or abstains and says why. The candidates come best first. */
export function chooseAnswer(
  question: Question,
  candidates: CandidateAnswer[],
  sentences: Sentence[],
): OutputOf<'answer'> {
  const own = candidates.filter(({ sentence }) => !sentence.signals.foreign);
  if (own.length === 0) return abstention(candidates.length > 0 ? ABOUT_ANOTHER : UNSAID);
  const [best, ...others] = question.wantsSeveral ? listOf(own) : [consensusOf(own)];
  if (!best || isMisattributed(question, best, candidates)) return abstention(ABOUT_ANOTHER);
  const objection = objectionTo(question, best, sentences);
  if (objection) return abstention(objection);
  const sound = others.filter((other) => !objectionTo(question, other, sentences));
  return replyOf([best, ...sound], own);
}

/** The weights are fitted to give near misses some probability. Dividing scores by this favours the best again. */
const TEMPERATURE = 0.7;

/** Later candidates have too little probability to change the choice. */
const MOST_COMPARED = 40;

/** A word that is left out of an answer costs this much more than one too many. */
const MISSING_WORD = 1.5;

/** Every word but articles and "and". */
const WORD = /(?<![\p{L}\p{N}])(?!(?:an?|the|and)\b)[\p{L}\p{N}]+/gu;

function oddsOf({ score }: CandidateAnswer): number {
  return Math.exp(score / TEMPERATURE);
}

/**
 * The candidate that shares most words with the others, each weighed by its probability (minimum Bayes risk). So an
 * answer gains from being found twice, and a span that is neither cut short nor drawn out wins.
 */
function consensusOf(candidates: CandidateAnswer[]): CandidateAnswer {
  const likeliest = candidates.slice(0, MOST_COMPARED).map((candidate) => ({
    odds: oddsOf(candidate),
    words: new Set(candidate.text.toLowerCase().match(WORD)),
  }));
  const support = likeliest.map(({ words: given }) =>
    likeliest.reduce((sum, { odds, words }) => {
      const shared = [...given].filter((word) => words.has(word)).length;
      return sum + (odds * shared) / (given.size + MISSING_WORD * words.size || 1);
    }, 0),
  );
  return candidates[support.indexOf(Math.max(...support))] as CandidateAnswer;
}

/** Whether other people's words answer the question about as well as those of the person whom it names. */
function isMisattributed(
  { terms }: Question,
  chosen: CandidateAnswer,
  candidates: CandidateAnswer[],
): boolean {
  if (terms.length > 0 && terms.every((term) => chosen.sentence.own.has(term))) return false;
  const total = (some: CandidateAnswer[]): number => some.reduce((sum, one) => sum + oddsOf(one), 0);
  // A claim that names nobody, such as a rule, may be that person's own.
  const others = candidates.filter(
    ({ sentence }) => sentence.signals.foreign && !isImpersonal(sentence.item),
  );
  return total(others) > LIMITS.misattributed * total(candidates);
}

/** Among texts that match about equally, favours the latest, or the earliest if the question asks for an old value. */
export function withRecency(question: Question, candidates: CandidateAnswer[]): CandidateAnswer[] {
  if (!mayHaveChanged(question)) return candidates;
  const sound = candidates.filter(
    ({ sentence: { signals }, signals: { doubt } }) => !signals.foreign && !signals.untrusted && !doubt,
  );
  const coverage = ({ sentence }: CandidateAnswer): number => coverageOf(sentence);
  const floor = LIMITS.rival * Math.max(...sound.map(coverage));
  const rivals = new Map(
    sound.filter((one) => coverage(one) >= floor).map((one) => [one, toMs(one.sentence.item.date)]),
  );
  const times = [...new Set(rivals.values())].flatMap((time) => time ?? []).sort((a, b) => a - b);
  if (times.length < 2) return candidates;
  const favoured = wantsHistory(question) ? times[0] : times.at(-1);
  return candidates.map((one) =>
    rivals.get(one) === favoured
      ? candidateOf(one.text, one.sentence, { ...one.signals, latest: true })
      : one,
  );
}

/** The items of a list: one from each memory that scores nearly as well as the best, or has the same attribute. */
function listOf(candidates: CandidateAnswer[]): CandidateAnswer[] {
  const floor = (candidates[0]?.score ?? 0) - LIMITS.listMargin;
  const near = candidates.filter(({ score }) => score >= floor);
  const attributes = new Set(near.flatMap((one) => attributeOf(one) ?? []));
  const siblings = candidates.filter((one) => attributes.has(attributeOf(one) ?? ''));
  const items = new Set([...near, ...siblings].map(({ sentence }) => sentence.item));
  const chosen: CandidateAnswer[] = [];
  for (const item of items) {
    const span = consensusOf(candidates.filter(({ sentence }) => sentence.item === item));
    const fresh = span.terms.filter((term) => !chosen.some(({ terms }) => terms.includes(term))).length;
    // "Tea and coffee" takes the place of "tea".
    const shorter = chosen.findIndex(({ terms }) => terms.every((term) => span.terms.includes(term)));
    if (shorter >= 0 && fresh > 0) chosen[shorter] = span;
    else if (chosen.length === 0 || fresh > span.terms.length / 2) chosen.push(span);
  }
  return chosen.slice(0, LIMITS.listLength);
}

function attributeOf({ sentence: { item } }: CandidateAnswer): string | undefined {
  const { entity = '', predicate } = item.statement ?? {};
  return predicate && !item.outdated ? `${entity}\n${predicate}` : undefined;
}

/** Messages this close in time are of one session. */
const SESSION_MS = 3 * 3_600_000;
/** A turn with fewer terms is an acknowledgement, and carries no topic on. */
const TERMS_OF_A_TURN = 4;

type Test = (term: string) => boolean;

/** Why a candidate doesn't answer the question, if it doesn't. The reader finds some span in any text. */
function objectionTo(question: Question, candidate: CandidateAnswer, all: Sentence[]): string | undefined {
  const { sentence, signals } = candidate;
  if (sentence.signals.untrusted || signals.doubt) return 'What was recalled does not state it as fact.';

  const dialogue = dialogueAround(sentence, all);
  const repliedTo = termsOf(sentence.item.repliesTo ?? '');
  const isNear: Test = (term) =>
    repliedTo.includes(term) || [sentence, ...dialogue].some(({ around }) => around.has(term));
  const isRecalled: Test = (term) => all.some(({ around }) => around.has(term));
  const isLenient = mayBeReworded(question, sentence, dialogue.length > 0);
  const isTold = isLenient ? isRecalled : isNear;

  const isNamed = question.names.length > 0 && question.names.every((name) => name.every(isNear));
  if (!isNamed && !question.relations.every(isTold)) return ABOUT_ANOTHER;
  const isElsewhere =
    question.names.some((name) => !name.some(isTold)) ||
    (!isLenient && lacksTopic(question, candidate, isNear)) ||
    namesAnother(question, candidate, isNear);
  if (isElsewhere) return 'What was recalled is about something else.';
  return !isLenient && isUnanswered(candidate) ? UNSAID : undefined;
}

/** Whether missing terms are excusable: the question is long or about an old value, or the answer is part of a dialogue. */
function mayBeReworded(question: Question, { signals }: Sentence, inDialogue: boolean): boolean {
  if (wantsHistory(question) && signals.context > 0) return true;
  const { terms, covered } = inDialogue ? LIMITS.rewordedInDialogue : LIMITS.reworded;
  return question.terms.length >= terms && signals.context >= covered;
}

/** The recalled sentences of the same session, if that was a dialogue. A reply may leave their words out. */
function dialogueAround({ item }: Sentence, all: Sentence[]): Sentence[] {
  const said = toMs(item.date) ?? 0;
  const items = [...new Set(all.map((other) => other.item))].filter(
    ({ date }) => Math.abs((toMs(date) ?? 0) - said) < SESSION_MS,
  );
  const isDialogue = items.some(({ repliesTo = '' }) => termsOf(repliesTo).length >= TERMS_OF_A_TURN);
  return isDialogue ? all.filter((other) => items.includes(other.item)) : [];
}

/** Whether a text is a claim that doesn't name whom it is about. */
function isImpersonal({ speaker, statement, text }: AnswerSource): boolean {
  return speaker === undefined && !(statement?.entity && text.includes(statement.entity));
}

/** Whether the text lacks every noun of the question. */
function lacksTopic({ terms, things, focus }: Question, { signals }: CandidateAnswer, isNear: Test): boolean {
  const wanted = termsOf(focus);
  const topics = things.flat().filter((term) => !wanted.includes(term));
  if (topics.length > 0) return !topics.some(isNear);
  return terms.length > 0 && !terms.some(isNear) && (signals.reading ?? 0) < LIMITS.sure;
}

/** Whether the text names a similar but different thing: "billing service" for "orders service". */
function namesAnother({ things, terms }: Question, candidate: CandidateAnswer, isNear: Test): boolean {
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

/** Whether the reader finds no answer. It misses some, such as "I moved to Linz" for "Where do I live?", so matching terms lower the bar. */
function isUnanswered({ signals: { reading }, sentence }: CandidateAnswer): boolean {
  if (reading === undefined) return false;
  return reading < (sentence.signals.context >= LIMITS.settled ? LIMITS.denied : LIMITS.unsure);
}

/** The answer that these parts make. A value is given alone unless one that disputes it is at least as recent. */
export function replyOf(
  parts: [CandidateAnswer, ...CandidateAnswer[]],
  candidates: CandidateAnswer[],
): OutputOf<'answer'> {
  const [best] = parts;
  const { item, signals } = best.sentence;
  const opponents = (item.disputes ?? [])
    .flatMap((id) => candidates.find(({ sentence }) => sentence.item.id === id) ?? [])
    .filter(
      ({ text, sentence }) =>
        text !== best.text && !((toMs(sentence.item.date) ?? Number.NaN) < (toMs(item.date) ?? Number.NaN)),
    );
  const isTorn = parts.length === 1 && opponents.length > 0;
  const given = isTorn ? [best, ...opponents] : parts;
  const texts = given.map(({ text }) => text);

  const { reading = LIMITS.sure * signals.context } = best.signals;
  const sureness = Math.min(1, Math.max(0, reading / LIMITS.sure));
  const isUnsure = isAssumed(best) || (item.disputes ?? []).length > 0;
  return {
    rationale: rationaleOf(given),
    answer: isTorn ? `${texts.join(' or ')} (disputed)` : texts.join(', '),
    citations: [...new Set(given.map(({ sentence }) => sentence.item.id))],
    confidence: Math.round((isUnsure ? 25 : 50) * (signals.context + sureness)) / 100,
    abstain: false,
  };
}

function rationaleOf(given: CandidateAnswer[]): string {
  const [best] = given as [CandidateAnswer];
  const { date, outdated, disputes = [] } = best.sentence.item;
  if (disputes.length > 0) return 'Statements about this conflict, and none is known to replace another.';
  if (given.length > 1) return `Gathered from ${given.length} statements.`;
  if (isAssumed(best)) return 'No date was named, so this is the day on which it was told.';
  const source = `From what was said${date ? ` on ${describeDate({ first: date, precision: 'day' })}` : ''}`;
  return outdated ? `${source}, which no longer holds.` : `${source}.`;
}
