import { findDates } from '../../../../english/dates.js';
import { INTENTION } from '../../../../memory/text/modality.js';
import {
  isAboutAnother,
  isEnded,
  isNegated,
  isQuotedSpeech,
  isUnstated,
  leadUpTo,
} from '../evidence/doubts.js';
import type { Sentence } from '../evidence/weigh-sentences.js';
import type { Question } from '../read-question.js';
import { termsOf } from '../terms.js';
import { LIMITS } from '../weights.js';
import { type Candidate, candidateOf } from './candidate.js';

const LIKES = /\b(?:like|love|enjoy|adore|prefer|favou?rite|fan|fond)[sd]?\b/i;
const DISLIKES =
  /\b(?:(?:hate|dislike|detest|loathe|despise)[sd]?|can(?:['’]?t|not) (?:stand|bear)|sick of)\b/i;

/** A yes or no from each sentence that states or denies all that was asked, the weightiest first. Silence is never a no. */
export function verdictCandidates(question: Question, sentences: Sentence[]): Candidate[] {
  const settling = sentences.flatMap((sentence) => {
    const verdict = verdictOf(question, sentence);
    return verdict === undefined ? [] : candidateOf(verdict ? 'Yes' : 'No', sentence);
  });
  // What still holds comes first, and of that the latest word.
  const holds = ({ sentence }: Candidate): number => Number(!sentence.item.outdated);
  const said = ({ sentence }: Candidate): number =>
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

/** "Does it run on port 80?" is settled by "It runs on port 443". */
function hasOtherNumber({ terms, outlook }: Question, missing: string[], text: string): boolean {
  const [number = ''] = missing;
  if (outlook !== 'present' || missing.length !== 1 || !/^\d/.test(number)) return false;
  const stated = termsOf(text);
  const beside = (step: number): string | undefined =>
    stated[stated.indexOf(terms[terms.indexOf(number) - step] ?? '') + step];
  return [1, -1].some(
    (step) => stated.includes(terms[terms.indexOf(number) - step] ?? '') && /^\d/.test(beside(step) ?? ''),
  );
}

/** Where the last of the question's words stands, which is what a denial has to reach. */
function lastMatch({ terms }: Question, text: string): number {
  const words = [...text.matchAll(/[\p{L}\p{N}]+/gu)];
  return words.findLast(([word]) => termsOf(word).some((term) => terms.includes(term)))?.index ?? text.length;
}
