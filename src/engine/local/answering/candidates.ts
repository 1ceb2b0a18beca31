import { FRAGMENTS, type Lean } from '../../../english/date-phrases.js';
import { type DateMention, describeDate, findDates } from '../../../english/dates.js';
import { NUMBER_WORDS } from '../../../english/grammar.js';
import type { Form } from '../../../english/question-form.js';
import { INTENTION } from '../../../memory/text/modality.js';
import { type Question, termsOf } from './question.js';
import {
  isAboutAnother,
  isDoubtful,
  isEnded,
  isNegated,
  isQuotedSpeech,
  isUnstated,
  leadUpTo,
  type Sentence,
} from './sentences.js';
import { LIMITS, type Signals, scoreOf } from './signals.js';

/** Words that might be the answer. */
export interface CandidateAnswer {
  text: string;
  terms: string[];
  sentence: Sentence;
  /** Its own, beside those of its sentence. */
  signals: Signals & { reading?: number };
  score: number;
}

export function candidateOf(
  text: string,
  sentence: Sentence,
  signals: CandidateAnswer['signals'] = {},
): CandidateAnswer {
  return { text, terms: termsOf(text), sentence, signals, score: sentence.merit + scoreOf(signals) };
}

const NUMBER = `\\d|\\b(?:${[...NUMBER_WORDS.keys()].join('|')}|thousand|million|dozen|half|once|twice|few|several|couple|second|third|fourth|fifth)\\b`;
const PERIOD =
  '\\b(?:sec(?:ond)?|min(?:ute)?|h(?:ou)?r|day|night|week(?:end|day)?|fortnight|month|quarter|year|decade|morning|afternoon|evening)s?\\b';
const CALENDAR = `\\b(?:${FRAGMENTS.weekday}|${FRAGMENTS.month}|${FRAGMENTS.season})s?\\b`;
const TIME = new RegExp(
  `${NUMBER}|${PERIOD}|${CALENDAR}|\\b(?:today|tonight|tomorrow|yesterday|noon|midday|midnight|when|whenever|after|before|during)\\b`,
  'i',
);

/** What an answer must look like, for the questions that say. */
export const SHAPES: Partial<Record<Form, RegExp>> = {
  amount: new RegExp(NUMBER, 'i'),
  duration: new RegExp(`\\d|${PERIOD}|\\b(?:since|until|ages|while|forever)\\b`, 'i'),
  frequency: new RegExp(
    `${NUMBER}|${PERIOD}|${CALENDAR}|ly\\b|\\b(?:every|each|often|always|never|sometimes)\\b`,
    'i',
  ),
  time: TIME,
  date: TIME,
};

/** Whether some words have the shape that the question calls for, such as a number for "how many". */
export function hasShape(form: Form, text: string): boolean {
  return SHAPES[form]?.test(text) ?? true;
}

/** Whole sentences, for when there is no reader. */
export function sentenceCandidates(question: Question, sentences: Sentence[]): CandidateAnswer[] {
  return sentences
    .filter(({ text }) => hasShape(question.form, text))
    .map((sentence) => {
      const { text } = sentence;
      const doubt = isUnstated(text, text.length) || isAboutAnother(question, text, text.length);
      return candidateOf(text, sentence, { doubt });
    });
}

/** How many sentences are searched for dates. Each is paired with every date of its message, which may be many. */
const CONSIDERED = 30;

const FUTURE = /\b(?:will|going to|gonna|plan\w*|upcoming|tomorrow|next)\b|['’]ll\b/i;
const PAST =
  /\b(?:was|were|had|went|did|got|took|came|made|saw|met|won|lost|bought|began|found|left|ran|held|gave|sold|wrote|quit|[a-z]{2,}ed)\b/i;
const NEWS = /\b(?:just|finally|recently|(?:am|is|are|['’]m|['’]re) (?:\w+ly )?\w+ing)\b/i;
const LASTING =
  /\b(?:been|had|have|has)\b.*\bfor ((?:about |around |almost |over |nearly )?(?:a few|a couple of|\w+) (?:day|week|month|year)s?)\b/i;
const ASKS_START = /\b(?:start|begin|resume|first|get|take up)\b/i;
const ANNUAL = /^\W*when(?:['’]?s| is)\b.*\b(?:birthday|anniversary)\W*$/i;

/** The dates in each sentence, or else in its message. News that names no time is taken to be of the day on which it was told. */
export function dateCandidates(question: Question, sentences: Sentence[]): CandidateAnswer[] {
  return sentences.slice(0, CONSIDERED).flatMap((sentence) => {
    const { item } = sentence;
    const mentions = findDates(item.text, item.date, leanOf(question, sentence.text));
    const own = mentions.filter(({ start, end }) => start >= sentence.start && end <= sentence.end);
    const inside = own.length > 0;
    const dated = (inside ? own : mentions).map((mention) => {
      const doubt = inside && isDoubtful(question, sentence.text, mention.start - sentence.start);
      const text = inWords(question, mention, item.text, item.date);
      return candidateOf(text, sentence, { dated: inside, datedNearby: !inside, doubt });
    });
    if (!item.date || question.outlook === 'present') return dated;

    const length = LASTING.exec(sentence.text)?.[1];
    const [onset] = length ? findDates(`${length} ago`, item.date) : [];
    if (onset) {
      const signals = { dated: true, onset: ASKS_START.test(question.text) };
      return [...dated, candidateOf(describeDate(onset), sentence, signals)];
    }
    const isNews = PAST.test(sentence.text) || NEWS.test(sentence.text);
    return isNews && !inside ? [...dated, candidateOf(dayOf(item.date), sentence, { dated: false })] : dated;
  });
}

/** Whether the date is only the day of the message, which named none. */
export function isAssumed({ signals }: CandidateAnswer): boolean {
  return signals.dated === false && !signals.datedNearby;
}

/** Turns "tomorrow at 9" into a date and a time. "Every Friday" stays as it is. */
export function withDatesResolved(question: Question, candidate: CandidateAnswer): CandidateAnswer {
  const { text, sentence, signals } = candidate;
  const said = sentence.item.date;
  const resolved = findDates(sentence.text, said, leanOf(question, sentence.text)).reduce((rest, mention) => {
    const phrase = sentence.text.slice(mention.start, mention.end);
    // Asked for a day of the week, the day's name is the answer.
    if (question.form === 'time' && /^[a-z]+(?<!to|yester)day\b/i.test(phrase)) return rest;
    return rest.replace(phrase, () => inWords(question, mention, sentence.text, said));
  }, text);
  return candidateOf(resolved, sentence, signals);
}

/** Whether a date such as "on Friday" is read as the last or the next one. */
function leanOf(question: Question, sentence: string): Lean {
  if (FUTURE.test(sentence)) return 'future';
  if (PAST.test(sentence)) return question.outlook === 'present' ? 'nearest' : 'past';
  return question.outlook === 'present' ? 'future' : 'nearest';
}

function dayOf(time: string): string {
  return describeDate({ first: time, precision: 'day' });
}

/** Words a date as exactly as the speaker did. "Last week" has no sure first day, so it stays relative to the message. */
function inWords(question: Question, mention: DateMention, text: string, said: string | undefined): string {
  const phrase = text.slice(mention.start, mention.end);
  if (ANNUAL.test(question.text) && mention.precision === 'day')
    return describeDate(mention).replace(/ \d{4}$/, '');
  if (/\b(?:what|which) year\b/i.test(question.text)) return mention.first.slice(0, 4);
  const season = /\b(?:spring|summer|autumn|fall)\b/i.exec(phrase)?.[0];
  if (season) return `${season.toLowerCase()} ${mention.first.slice(0, 4)}`;

  // A claim has resolved the phrase already.
  const [, period] = /\b(week|weekend) of $/.exec(text.slice(0, mention.start)) ?? [];
  if (period) return `the ${period} of ${describeDate(mention)}`;
  if (
    said &&
    mention.relative &&
    (mention.precision === 'week' || (mention.vague && mention.precision === 'day'))
  ) {
    const [, way = '', unit] = /^(last|this past|next) (week|weekend)$/i.exec(phrase) ?? [];
    if (unit) return `the ${unit.toLowerCase()} ${/next/i.test(way) ? 'after' : 'before'} ${dayOf(said)}`;
    const [, length] = /^(.*) (?:ago|back)$/i.exec(phrase) ?? [];
    if (length) return `${length.toLowerCase()} before ${dayOf(said)}`;
  }
  if (
    mention.precision !== 'day' ||
    !/\b(?:mon|tue|wed|thu|fri|sat|sun)/i.test(phrase) ||
    /month/i.test(phrase)
  )
    return describeDate(mention);
  const weekday = new Date(mention.first).toLocaleDateString('en', { weekday: 'long', timeZone: 'UTC' });
  return `${weekday} ${describeDate(mention)}`;
}

const LIKES = /\b(?:like|love|enjoy|adore|prefer|favou?rite|fan|fond)[sd]?\b/i;
const DISLIKES =
  /\b(?:(?:hate|dislike|detest|loathe|despise)[sd]?|can(?:['’]?t|not) (?:stand|bear)|sick of)\b/i;

/** A yes or no from each sentence that states or denies all that was asked, the best first. A lack of evidence is not a no. */
export function verdictCandidates(question: Question, sentences: Sentence[]): CandidateAnswer[] {
  const settling = sentences.flatMap((sentence) => {
    const verdict = verdictOf(question, sentence);
    return verdict === undefined ? [] : candidateOf(verdict ? 'Yes' : 'No', sentence);
  });
  // Current statements come first, and of those the latest.
  const holds = ({ sentence }: CandidateAnswer): number => Number(!sentence.item.outdated);
  const said = ({ sentence }: CandidateAnswer): number =>
    question.outlook === 'present' ? Date.parse(sentence.item.date ?? '') || 0 : 0;
  return settling.sort((a, b) => holds(b) - holds(a) || said(b) - said(a));
}

function verdictOf(question: Question, { text, own, signals, item }: Sentence): boolean | undefined {
  if (signals.foreign || signals.untrusted || text.endsWith('?')) return undefined;
  if (!isOnDates(question, text, item.date)) return undefined;
  const missing = question.terms.filter((term) => !own.has(term));
  const isMissed =
    signals.sentence < LIMITS.settled || question.things.flat().some((term) => missing.includes(term));
  const differs = !item.outdated && hasOtherNumber(question, missing, text);
  if (isMissed && !differs) return undefined;

  const place = lastMatch(question, text);
  if (
    isUnstated(text, place) ||
    isQuotedSpeech(question, text, place) ||
    isAboutAnother(question, text, place)
  )
    return undefined;
  if (INTENTION.test(text.slice(0, place)) && !INTENTION.test(question.text)) return undefined;
  const asksLiking = LIKES.test(question.text);
  const dislikes = asksLiking && DISLIKES.test(leadUpTo(text, place));
  if (asksLiking && !dislikes && !LIKES.test(text)) return undefined;
  const isDenied = dislikes ? !isNegated(text, text.search(DISLIKES)) : isNegated(text, place);
  const holds = !isDenied && !isEnded(question, text, place);
  if (differs) return holds ? false : undefined;
  if (item.outdated && question.outlook === 'present') return holds ? false : undefined;
  return holds;
}

/** Each date in the question is one that the sentence names, or, if it names none, the day on which it was said. */
function isOnDates({ dates }: Question, text: string, said: string | undefined): boolean {
  const named = findDates(text, said);
  const day = said?.slice(0, 10) ?? '';
  const told = named.length > 0 ? named : [{ first: day, last: day }];
  return dates.every((asked) => told.some(({ first, last }) => first >= asked.first && last <= asked.last));
}

/**
 * Whether the sentence lacks only the question's number, and has another beside the same word. So "It runs on port 443"
 * settles "Does it run on port 80?".
 */
function hasOtherNumber({ terms, outlook }: Question, missing: string[], text: string): boolean {
  const [number = ''] = missing;
  if (outlook !== 'present' || missing.length !== 1 || !/^\d/.test(number)) return false;
  const stated = termsOf(text);
  return [1, -1].some((side) => {
    const neighbour = stated.indexOf(terms[terms.indexOf(number) + side] ?? '');
    return neighbour >= 0 && /^\d/.test(stated[neighbour - side] ?? '');
  });
}

/** The place in a text of the last of the question's terms. A denial counts only if it governs that word. */
function lastMatch({ terms }: Question, text: string): number {
  const words = [...text.matchAll(/[\p{L}\p{N}]+/gu)];
  return words.findLast(([word]) => termsOf(word).some((term) => terms.includes(term)))?.index ?? text.length;
}
