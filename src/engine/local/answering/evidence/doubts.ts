import { INVENTING, ROLE_PLAY, SUPPOSING } from '../../../../english/grammar.js';
import type { Recollection } from '../../../operations.js';
import { isRelation, type Question } from '../read-question.js';
import { termsOf } from '../terms.js';

const CLAUSE_BREAK =
  /[,;:(—]|\s[-–]\s|\b(?:but|so|because|though|although|now)\b|\band (?=(?:i|we|my|our|he|she|it|they)\b)/;
const NEGATION =
  /\b(?:not|never|no longer|no more|cannot|nor|without|instead of|rather than|(?:do|does|did|is|are|was|were|have|has|had|ca|wo|would|could|should)n['’]?t)\b/;
const ENQUIRING =
  /^\W*(?:am|are|is|was|were|do|does|did|have|has|should|would|could) (?:i|we|my|our)\b|\b(?:if|whether|unless) (?:i|we|my|our)\b/;
const ENDED =
  /\b(?:used to|quit|left|stopped|sold|gave up|given up|cancell?ed|got rid of|ditched|dropped|moved (?:out of|away from|off)|(?:moved|switched|changed|migrated)\b.* from)\b(?!.* (?:to|for)\b)/;

const ASKS_WORDING =
  /\b(?:says?|said|tell|told|wr[io]te|quote|motto|slogan|phrase|line|message|sign|title)\b/i;

const OWNED_SUBJECT =
  /^\W*(?:the )?(my|our|his|her|their|(?!(?:it|that|there|here|let|he|she|what)['’])\p{L}+(?=['’]s))(?:['’]s)? (\p{L}+)(?:['’]s)? ?(\p{L}*)(.*)/u;

/** The part of a sentence that governs the words at `place`: from the start of their clause up to them. */
export function leadUpTo(sentence: string, place: number): string {
  return sentence.slice(0, place).toLowerCase().split(CLAUSE_BREAK).at(-1) ?? '';
}

/** A "no" that opens a clause answers something, and denies nothing after it. */
export function isNegated(sentence: string, place: number): boolean {
  const lead = leadUpTo(sentence, place);
  return NEGATION.test(lead) || /\S no /.test(lead);
}

/** Asked or supposed, and so not stated. */
export function isUnstated(sentence: string, place: number): boolean {
  const before = sentence
    .slice(0, place)
    .toLowerCase()
    .replace(/\blet['’]?s\b/, 'let us');
  return ENQUIRING.test(leadUpTo(sentence, place)) || SUPPOSING.test(before) || INVENTING.test(before);
}

/** In quoted speech, where "I" is someone else. A title is no speech, and a question may ask for the words themselves. */
export function isQuotedSpeech(question: Question, sentence: string, place: number): boolean {
  if (ASKS_WORDING.test(question.text)) return false;
  return [...sentence.matchAll(/["“][^"“”]+["”]?/g)].some(({ 0: quote, index }) => {
    const isSpeech = /\b(?:I|[Mm]y|[Ww]e|[Oo]ur|[Yy]our?)\b(?:['’]\w+)? \p{Ll}/u.test(quote);
    return isSpeech && place >= index && place <= index + quote.length;
  });
}

/** Said to be over, where the question is about the present. */
export function isEnded(question: Question, sentence: string, place: number): boolean {
  return (
    question.outlook === 'present' && !ENDED.test(question.text) && ENDED.test(leadUpTo(sentence, place))
  );
}

/** It comes after its speaker began a game or a story, or answers a line of one. */
export function isInvented({ text, repliesTo = '' }: Recollection, place: number): boolean {
  const before = text
    .slice(0, place)
    .toLowerCase()
    .replace(/\blet['’]?s\b/, 'let us');
  return INVENTING.test(before) || ROLE_PLAY.start.test(before) || /^\*[^*]+\*\s/.test(repliesTo);
}

/** Its subject is someone whom the question doesn't mention: "my sister lives in", asked "where do I". */
export function isAboutAnother(question: Question, sentence: string, place: number): boolean {
  if (question.form === 'who' || (!question.firstPerson && question.speakers.length === 0)) return false;
  const lead = leadUpTo(sentence, place);
  const isNamed = termsOf(lead).some((term) => question.names.flat().includes(term));
  if (question.relations.length > 0 || isNamed) return false;
  if (question.firstPerson && /^\W*s?he (?!.*\b(?:i|we|me|us|my|our)\b)/.test(lead)) return true;
  const [, owner = '', first = '', second = '', rest = ''] = OWNED_SUBJECT.exec(lead) ?? [];
  if (/\b(?:i|we|me|us|and|user)\b/.test(`${second} ${rest}`)) return false;
  const asked = new Set(termsOf(`${question.text} ${question.speakers.join(' ')} user`));
  const isStranger = (word: string): boolean => termsOf(word).every((term) => !asked.has(term));
  const isOwn = question.firstPerson ? /^(?:my|our|)$/ : /^(?:my|our|his|her|their|)$/;
  if (!isOwn.test(owner) && isStranger(owner)) return true;
  const relation = [first, second].find(isRelation);
  return relation !== undefined && isStranger(relation);
}

/** Asked who did something, whoever is named after that verb didn't. */
function isObject({ text }: Question, sentence: string, place: number): boolean {
  const [, verb = ''] =
    /^who (?!(?:is|was|are|were|do|does|did|has|have|had|will|can|should)\b)(\p{L}+)/iu.exec(text) ?? [];
  const lead = leadUpTo(sentence, place).split(' ');
  return (
    lead.slice(0, -1).includes(verb.toLowerCase()) &&
    verb !== '' &&
    !lead.includes('by') &&
    !lead.includes('who')
  );
}

/** Whether the words at a place in a sentence can't be taken as the answer, whatever they say. */
export function isDoubtful(question: Question, sentence: string, place: number): boolean {
  const denied =
    isNegated(sentence, place) && !NEGATION.test(question.text) && !/^why\b/i.test(question.text);
  return (
    denied ||
    isQuotedSpeech(question, sentence, place) ||
    isObject(question, sentence, place) ||
    isUnstated(sentence, place) ||
    isEnded(question, sentence, place) ||
    isAboutAnother(question, sentence, place)
  );
}
