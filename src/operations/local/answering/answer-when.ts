import { describeDate } from '../dates/describe-date.js';
import { type DateMention, findDates } from '../dates/find-dates.js';
import type { Lean } from '../dates/rules.js';
import { isDoubtful } from './doubts.js';
import type { Question } from './read-question.js';
import type { Sentence } from './weigh-sentences.js';
import { WEIGHTS } from './weights.js';

export interface Dated {
  text: string;
  sentence: Sentence;
  score: number;
  /** The sentence names no time, so this is only the day on which it was said. */
  assumed: boolean;
}

const FUTURE = /\b(?:will|going to|gonna|plan\w*|upcoming|tomorrow|next)\b|['’]ll\b/i;
const PAST = /\b(?:was|were|had|went|did|got|took|came|made|saw|met|[a-z]{2,}ed)\b/i;

/** The date in or beside the sentence that matches best, or else the day on which that was said. */
export function answerWhen(question: Question, sentences: Sentence[]): Dated | undefined {
  const offers = sentences.flatMap((sentence): Dated[] => {
    const { item, merit } = sentence;
    const mentions = findDates(item.text, item.date, leanOf(question, sentence.text));
    const dated = mentions.map((mention): Dated => {
      const inside = mention.start >= sentence.start && mention.end <= sentence.end;
      const doubt = inside && isDoubtful(question, sentence.text, mention.start - sentence.start);
      const score = merit + (inside ? WEIGHTS.dated : WEIGHTS.datedNearby) - WEIGHTS.doubt * Number(doubt);
      return {
        text: inWords(question, mention, item.text.slice(mention.start, mention.end), item.date),
        sentence,
        score,
        assumed: false,
      };
    });
    return item.date ? [...dated, { text: dayOf(item.date), sentence, score: merit, assumed: true }] : dated;
  });
  return offers.sort((a, b) => b.score - a.score)[0];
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
function inWords(question: Question, mention: DateMention, phrase: string, said: string | undefined): string {
  if (
    /\b(?:birthday|anniversary) *\??$/i.test(question.text) &&
    /^\W*when(?:['’]?s| is)\b/i.test(question.text) &&
    /\d/.test(phrase)
  )
    return phrase;
  if (/\b(?:what|which) year\b/i.test(question.text)) return mention.first.slice(0, 4);
  const loose = mention.precision === 'week' || (mention.vague && mention.precision === 'day');
  if (said && mention.relative && loose) {
    const [, way, unit] = /^(last|this past|next) (week|weekend)$/i.exec(phrase) ?? [];
    if (unit)
      return `the ${unit.toLowerCase()} ${/next/i.test(way ?? '') ? 'after' : 'before'} ${dayOf(said)}`;
    const [, length] = /^(.*) (?:ago|back)$/i.exec(phrase) ?? [];
    if (length) return `${length.toLowerCase()} before ${dayOf(said)}`;
  }
  const weekday = /\b(?:mon|tues|wednes|thurs|fri|satur|sun)day\b/i.exec(phrase)?.[0];
  return weekday && mention.precision === 'day'
    ? `${weekday[0]?.toUpperCase()}${weekday.slice(1)} ${describeDate(mention)}`
    : describeDate(mention);
}
