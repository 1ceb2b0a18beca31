import { INVENTING, SUPPOSING } from '../vocabulary/discourse.js';
import { isRelation, type Question } from './read-question.js';
import { termsOf } from './terms.js';

const CLAUSE_BREAK =
  /[,;:(—]|\s[-–]\s|\b(?:but|so|because|though|although|now)\b|\band (?=(?:i|we|my|our|he|she|it|they)\b)/;
const NEGATION =
  /\b(?:not|never|no longer|no more|cannot|nor|without|instead of|rather than|(?:do|does|did|is|are|was|were|have|has|had|ca|wo|would|could|should)n['’]?t)\b/;
const ENQUIRING =
  /^\W*(?:am|are|is|was|were|do|does|did|have|has|should|would|could) (?:i|we|my|our)\b|\b(?:if|whether|unless) (?:i|we|my|our)\b/;
const ENDED =
  /\b(?:used to|quit|left|stopped|sold|gave up|given up|cancell?ed|got rid of|ditched|dropped|moved (?:out of|away from|off)|(?:moved|switched|changed|migrated)\b.* from)\b(?!.* (?:to|for)\b)/;

/** The part of a sentence that governs the words at `place`: from the start of their clause up to them. */
function leadUpTo(sentence: string, place: number): string {
  return sentence.slice(0, place).toLowerCase().split(CLAUSE_BREAK).at(-1) ?? '';
}

export function isNegated(sentence: string, place: number): boolean {
  return NEGATION.test(leadUpTo(sentence, place));
}

/** Asked or supposed, and so not stated. */
export function isUnstated(sentence: string, place: number): boolean {
  const before = sentence
    .slice(0, place)
    .toLowerCase()
    .replace(/\blet['’]?s\b/, 'let us');
  return ENQUIRING.test(leadUpTo(sentence, place)) || SUPPOSING.test(before) || INVENTING.test(before);
}

/** Said to be over, where the question is about the present. */
export function isEnded(question: Question, sentence: string, place: number): boolean {
  return (
    question.outlook === 'present' && !ENDED.test(question.text) && ENDED.test(leadUpTo(sentence, place))
  );
}

/** Its subject is a relative or friend whom the question doesn't mention: "my sister lives in", asked "where do I". */
export function isAboutAnother(question: Question, sentence: string, place: number): boolean {
  if (question.form === 'who' || (!question.firstPerson && question.speakers.length === 0)) return false;
  const lead = leadUpTo(sentence, place);
  const [, adjective = '', noun = '', rest = ''] =
    /^\W*(?:my|our|(?:the )?\p{L}+['’]s) (\p{L}+)(?:['’]s)? (\p{L}+)(.*)/u.exec(lead) ?? [];
  const relation = [adjective, noun].find(isRelation);
  if (!relation || /\b(?:i|we|me|us)\b/.test(`${noun} ${rest}`)) return false;
  const asked = new Set([...question.terms, ...question.focus]);
  const mentioned = termsOf(`${adjective} ${noun}`).some((term) => asked.has(term));
  return !mentioned && question.relations.length === 0 && question.names.length === 0;
}

/** Whether the words at a place in a sentence can't be taken as the answer, whatever they say. */
export function isDoubtful(question: Question, sentence: string, place: number): boolean {
  const denied =
    isNegated(sentence, place) && !NEGATION.test(question.text) && !/^why\b/i.test(question.text);
  return (
    denied ||
    isUnstated(sentence, place) ||
    isEnded(question, sentence, place) ||
    isAboutAnother(question, sentence, place)
  );
}
