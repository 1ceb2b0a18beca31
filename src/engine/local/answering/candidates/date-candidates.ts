import type { Lean } from '../../../../english/date-phrases.js';
import { type DateMention, describeDate, findDates } from '../../../../english/dates.js';
import { isDoubtful } from '../evidence/doubts.js';
import type { Sentence } from '../evidence/weigh-sentences.js';
import type { Question } from '../read-question.js';
import { type Candidate, candidateOf } from './candidate.js';

/** Each sentence is paired with every date of its message, which for a pasted diary is many. */
const CONSIDERED = 30;

const FUTURE = /\b(?:will|going to|gonna|plan\w*|upcoming|tomorrow|next)\b|['’]ll\b/i;
const PAST =
  /\b(?:was|were|had|went|did|got|took|came|made|saw|met|won|lost|bought|began|found|left|ran|held|gave|sold|wrote|quit|[a-z]{2,}ed)\b/i;
const NEWS = /\b(?:just|finally|recently|(?:am|is|are|['’]m|['’]re) (?:\w+ly )?\w+ing)\b/i;
const LASTING =
  /\b(?:been|had|have|has)\b.*\bfor ((?:about |around |almost |over |nearly )?(?:a few|a couple of|\w+) (?:day|week|month|year)s?)\b/i;
const ANNUAL = /^\W*when(?:['’]?s| is)\b.*\b(?:birthday|anniversary)\W*$/i;

/** The dates in or beside each sentence. News that names no time is taken to be of the day on which it was told. */
export function dateCandidates(question: Question, sentences: Sentence[]): Candidate[] {
  return sentences.slice(0, CONSIDERED).flatMap((sentence) => {
    const { item } = sentence;
    const dated = findDates(item.text, item.date, leanOf(question, sentence.text)).map((mention) => {
      const inside = mention.start >= sentence.start && mention.end <= sentence.end;
      const doubt = inside && isDoubtful(question, sentence.text, mention.start - sentence.start);
      const text = inWords(question, mention, item.text, item.date);
      return candidateOf(text, sentence, { dated: inside, datedNearby: !inside, doubt });
    });
    if (!item.date || question.outlook === 'present') return dated;

    const length = LASTING.exec(sentence.text)?.[1];
    const [onset] = length ? findDates(`${length} ago`, item.date) : [];
    if (onset) return [...dated, candidateOf(describeDate(onset), sentence, { dated: true })];
    const isNews = PAST.test(sentence.text) || NEWS.test(sentence.text);
    const isDated = dated.some(({ signals }) => signals.dated);
    return isNews && !isDated ? [...dated, candidateOf(dayOf(item.date), sentence, { dated: false })] : dated;
  });
}

/** Nobody named this date: it is the day on which the news was told. */
export function isAssumed({ signals }: Candidate): boolean {
  return signals.dated === false && !signals.datedNearby;
}

/** Turns "tomorrow at 9" into a date and a time. "Every Friday" stays as it is. */
export function withDatesResolved(question: Question, candidate: Candidate): Candidate {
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

function leanOf(question: Question, sentence: string): Lean {
  if (FUTURE.test(sentence)) return 'future';
  if (PAST.test(sentence)) return question.outlook === 'present' ? 'nearest' : 'past';
  return question.outlook === 'present' ? 'future' : 'nearest';
}

function dayOf(time: string): string {
  return describeDate({ first: time, precision: 'day' });
}

/** As exact as the speaker was. "Last week" has no sure first day, so it is told from the day that it was said. */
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
