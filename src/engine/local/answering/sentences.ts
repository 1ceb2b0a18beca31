import { findDates } from '../../../english/dates.js';
import { INVENTING, ROLE_PLAY, SUPPOSING } from '../../../english/grammar.js';
import { type ProseRun, proseOf, sentenceStretches } from '../../../english/prose.js';
import { wantsHistory } from '../../../english/question-form.js';
import { nameKey } from '../../../memory/records/statement.js';
import { DAY_MS, toMs } from '../../../memory/time.js';
import type { AnswerSource } from '../../operations.js';
import { impliedTerms, isRelation, type Question, termsOf } from './question.js';
import { type Signals, scoreOf } from './signals.js';

const ADDRESS = /(?:^|, |\b(?:hey|hi|hello|thanks|wow|yeah|yep|congrats),? )(\p{L}+)(?=[,.!?]| [-–])/giu;

/** Blanks each place where one of these people is only spoken to, which says nothing about them. Offsets are kept. */
export function withoutGreetings(text: string, people: string[]): string {
  const names = new Set(people.flatMap((person) => person.toLowerCase().split(' ')));
  return text.replace(ADDRESS, (address, name) =>
    names.has(name.toLowerCase()) ? ' '.repeat(address.length) : address,
  );
}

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

/** Captures the owner and the next two words of a subject such as "my older sister" or "Ana's dog", and the rest. */
const OWNED_SUBJECT =
  /^\W*(?:the )?(my|our|his|her|their|(?!(?:it|that|there|here|let|he|she|what)['’])\p{L}+(?=['’]s))(?:['’]s)? (\p{L}+)(?:['’]s)? ?(\p{L}*)(.*)/u;

/** The part of a sentence that governs the words at `place`: from the start of their clause up to them. */
export function leadUpTo(sentence: string, place: number): string {
  return sentence.slice(0, place).toLowerCase().split(CLAUSE_BREAK).at(-1) ?? '';
}

/** Whether the words at `place` are denied. A "no" that opens a clause is only a reply, and doesn't count. */
export function isNegated(sentence: string, place: number): boolean {
  const lead = leadUpTo(sentence, place);
  return NEGATION.test(lead) || /\S no /.test(lead);
}

/** Whether the words at `place` are part of a question or a supposition. */
export function isUnstated(sentence: string, place: number): boolean {
  const before = sentence
    .slice(0, place)
    .toLowerCase()
    .replace(/\blet['’]?s\b/, 'let us');
  return ENQUIRING.test(leadUpTo(sentence, place)) || SUPPOSING.test(before) || INVENTING.test(before);
}

/**
 * Whether the words at `place` are in quoted speech, where "I" is someone else. A quoted title doesn't count, and nor
 * does any quotation if the question asks what was said.
 */
export function isQuotedSpeech(question: Question, sentence: string, place: number): boolean {
  if (ASKS_WORDING.test(question.text)) return false;
  return [...sentence.matchAll(/["“][^"“”]+["”]?/g)].some(({ 0: quote, index }) => {
    const isSpeech = /\b(?:I|[Mm]y|[Ww]e|[Oo]ur|[Yy]our?)\b(?:['’]\w+)? \p{Ll}/u.test(quote);
    return isSpeech && place >= index && place <= index + quote.length;
  });
}

/** Whether the question is about the present, and the words at `place` are said to be over. */
export function isEnded(question: Question, sentence: string, place: number): boolean {
  return (
    question.outlook === 'present' && !ENDED.test(question.text) && ENDED.test(leadUpTo(sentence, place))
  );
}

/** Whether the words at `place` are part of a role-play or a story. */
function isInvented({ text, repliesTo = '' }: AnswerSource, place: number): boolean {
  const before = text
    .slice(0, place)
    .toLowerCase()
    .replace(/\blet['’]?s\b/, 'let us');
  return INVENTING.test(before) || ROLE_PLAY.start.test(before) || /^\*[^*]+\*\s/.test(repliesTo);
}

/** Whether the clause is about someone whom the question doesn't mention, as "my sister lives in" is for "Where do I live?". */
export function isAboutAnother(question: Question, sentence: string, place: number): boolean {
  if (question.form === 'who' || (!question.firstPerson && question.speakers.length === 0)) return false;
  const lead = leadUpTo(sentence, place);
  const isNamed = termsOf(lead).some((term) => question.names.flat().includes(term));
  if (question.relations.length > 0 || isNamed) return false;
  if (question.firstPerson && /^\W*s?he (?!.*\b(?:i|we|me|us|my|our)\b)/.test(lead)) return true;
  const [, owner = '', first = '', second = '', rest = ''] = OWNED_SUBJECT.exec(lead) ?? [];
  if (/\b(?:i|we|me|us|and|user)\b/.test(`${second} ${rest}`)) return false;
  const people = termsOf(`${question.speakers.join(' ')} user`);
  const isStranger = (word: string): boolean =>
    termsOf(word).every((term) => !question.allTerms.has(term) && !people.includes(term));
  const isOwn = question.firstPerson ? /^(?:my|our|)$/ : /^(?:my|our|his|her|their|)$/;
  if (!isOwn.test(owner) && isStranger(owner)) return true;
  const relation = [first, second].find(isRelation);
  return relation !== undefined && isStranger(relation);
}

/** For "Who called?", whether the words at `place` are that verb's object, and so not the answer. */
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

export interface Sentence {
  item: AnswerSource;
  start: number;
  end: number;
  text: string;
  /** The terms that it has or implies. */
  own: ReadonlySet<string>;
  /** The same, with those of its whole message and of the question that this answers. */
  around: ReadonlySet<string>;
  signals: Signals & { sentence: number; context: number; prompt: number; recall: number };
  /** How likely it is to hold the answer, before it is read. */
  merit: number;
}

/** How much of the question a sentence and its message cover, from 0 to 2. */
export function coverageOf({ signals }: Sentence): number {
  return signals.sentence + signals.context;
}

/** These two bound the work done for one question. */
const MOST_ITEMS = 60;
export const MOST_CHARACTERS = 4_000;
/** Things are often told some days after they happen. */
const TOLD_WITHIN_MS = 7 * DAY_MS;
/** How much an implied term counts, such as "car" in a text that has only "Kia". */
const IMPLIED = 0.8;

const OF_SELF = /\b(?:i|im|me|my|we|our|us)\b/i;
const OF_LISTENER = /\b(?:you|your|ya)\b/i;

/** Every sentence of the memories, most promising first. */
export function weighSentences(question: Question, memories: AnswerSource[]): Sentence[] {
  // A summary only retells its sources, and sets old values beside new ones.
  const stated = memories.filter(
    ({ statement }) => statement?.kind !== 'insight' && statement?.kind !== 'summary',
  );
  const items = (stated.length > 0 ? stated : memories).slice(0, MOST_ITEMS);
  const meanings = items.map(meaningsOf);
  const covered = coverageAmong(
    question.terms,
    meanings.map(({ whole }) => whole),
  );

  const sentences = meanings.flatMap(({ item, parts, prompt, around }, rank) => {
    const whole = item.text.slice(0, MOST_CHARACTERS);
    const isClaim = item.speaker === undefined;
    const prose = isClaim ? undefined : proseOf(whole);
    const aroundTerms = allOf(around);

    return parts.map(({ start, end, text, own }): Sentence => {
      const isQuoted = prose !== undefined && isOthersWords(whole, prose, start, end);
      const signals = {
        sentence: covered(own),
        context: covered(around),
        prompt: covered(prompt),
        recall: item.score ?? 1 - rank / MOST_ITEMS,
        place: Math.log1p(rank),
        foreign: isAnothersAccount(question, item, text),
        untrusted:
          !isWantedVoice(question, item) || (!isUntrusted(item) && (isQuoted || isInvented(item, start))),
        outward: !isClaim && !question.aboutAssistant && isOutward(text),
        ownClaim: isClaim && (question.firstPerson || question.speakers.length === 0),
        claim: isClaim && !question.firstPerson && question.speakers.length > 0,
        attribute: givesAttribute(question, item),
        outdated: item.outdated && (wantsHistory(question) ? -1 : 1),
        period: isInPeriod(question, item, text),
      };
      return {
        item,
        start,
        end,
        text,
        own: allOf(own),
        around: aroundTerms,
        signals,
        merit: scoreOf(signals),
      };
    });
  });
  return sentences.sort((a, b) => b.merit - a.merit);
}

/** The terms that a text has, and those that it implies. */
interface Meaning {
  stated: Set<string>;
  implied: Set<string>;
}

/** The meaning of each of a memory's sentences, of all of them, of the question that it answers, and of all that. */
function meaningsOf(item: AnswerSource) {
  const meant = (text: string): Meaning => ({
    stated: new Set(termsOf(text)),
    implied: impliedTerms(text, item.statement?.predicate),
  });
  const parts = sentenceStretches(item.text.slice(0, MOST_CHARACTERS)).map(({ start, end }) => {
    const text = item.text.slice(start, end);
    return { start, end, text, own: meant(text) };
  });
  const [whole, prompt] = [unionOf(parts.map(({ own }) => own)), meant(promptOf(item))];
  const replaced = item.replaces ? [meant(item.replaces)] : [];
  return { item, parts, whole, prompt, around: unionOf([prompt, ...replaced, whole]) };
}

function unionOf(meanings: Meaning[]): Meaning {
  const union: Meaning = { stated: new Set(), implied: new Set() };
  for (const { stated, implied } of meanings) {
    for (const term of stated) union.stated.add(term);
    for (const term of implied) union.implied.add(term);
  }
  return union;
}

function allOf({ stated, implied }: Meaning): Set<string> {
  return new Set([...stated, ...implied]);
}

/** Measures the share of a question that a text covers. A term that every memory has counts least. */
function coverageAmong(terms: string[], memories: Meaning[]): (text: Meaning) => number {
  const idfs = terms.map((term) => {
    const count = memories.filter(({ stated }) => stated.has(term)).length;
    return { term, idf: Math.log(2 + memories.length / Math.max(1, count)) };
  });
  const whole = idfs.reduce((sum, { idf }) => sum + idf, 0) || 1;
  return ({ stated, implied }) => {
    const strength = (term: string): number => (stated.has(term) ? 1 : implied.has(term) ? IMPLIED : 0);
    return idfs.reduce((sum, { term, idf }) => sum + idf * strength(term), 0) / whole;
  };
}

/** The sentences of the previous message that address this one's speaker. */
function promptOf({ repliesTo = '' }: AnswerSource): string {
  return sentenceStretches(repliesTo)
    .map(({ start, end }) => repliesTo.slice(start, end))
    .filter(isOutward)
    .slice(-2)
    .join(' ');
}

/** Whether a sentence is a question, or is about the listener alone. */
function isOutward(text: string): boolean {
  return text.endsWith('?') || (OF_LISTENER.test(text) && !OF_SELF.test(text));
}

/** Whether a claim gives the attribute that is asked for, as it is now or was at the time that the question names. */
function givesAttribute(
  { attribute, outlook, dates }: Question,
  { statement, outdated, date = '' }: AnswerSource,
): boolean {
  const holds =
    outlook === 'present' || (outlook === 'past' && dates.some(({ last }) => date.slice(0, 10) <= last));
  if (!attribute || !holds || outdated || statement?.predicate !== attribute.predicate) return false;
  return nameKey(statement.entity ?? '') === nameKey(attribute.entity);
}

/** Whether a sentence ends in pasted text, or is wholly inside quotation marks. */
function isOthersWords(text: string, prose: ProseRun[], start: number, end: number): boolean {
  const lastWord = start + text.slice(start, end).trimEnd().lastIndexOf(' ') + 1;
  if (prose.every((passage) => passage.end <= lastWord || passage.start > lastWord)) return true;
  const opened = (text.slice(0, start + 1).match(/["“”]/g)?.length ?? 0) % 2 === 1;
  return opened && !/["”]/.test(text.slice(start + 1, lastWord)) && /["”]/.test(text.slice(lastWord));
}

/** A person's words answer a question, and the assistant's answer only one about it or about an earlier chat. */
function isWantedVoice({ aboutAssistant, aboutChat }: Question, item: AnswerSource): boolean {
  if (aboutAssistant) return item.origin === 'model';
  return !isUntrusted(item) || (aboutChat && item.origin === 'model');
}

function isUntrusted({ origin = 'human' }: AnswerSource): boolean {
  return origin !== 'human' && origin !== 'import';
}

/** Whether the question names speakers, and the sentence is neither by one of them nor about one. */
function isAnothersAccount(
  { speakers }: Question,
  { speaker, statement }: AnswerSource,
  text: string,
): boolean {
  if (speakers.length === 0) return false;
  const names = new Set(speakers.flatMap(termsOf));
  if (speaker === undefined)
    return !termsOf(`${statement?.entity ?? ''} ${text}`).some((term) => names.has(term));
  if (speakers.includes(speaker)) return false;
  return !termsOf(withoutGreetings(text, speakers)).some((term) => names.has(term));
}

function isInPeriod({ dates }: Question, { date }: AnswerSource, text: string): boolean {
  const said = toMs(date);
  return dates.some(({ first, last }) => {
    if (said !== undefined && said >= Date.parse(first) && said <= Date.parse(last) + TOLD_WITHIN_MS)
      return true;
    return findDates(text, date).some((told) => told.first <= last && told.last >= first);
  });
}
