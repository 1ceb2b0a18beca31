import { asksForSeveral, asksHowMany, asksWhatAssistantSaid, asksWhen } from '../../english/question.js';
import { DAY_MS } from '../../memory/time.js';
import type { Kind } from '../../memory/vocabulary.js';
import type { OutputOf } from '../../roles.js';
import type { Segment } from '../../storage/search/segment.js';
import { pairTerms, topicTerms, wordsOf } from '../../storage/search/words.js';
import { withoutFraming } from './wording.js';

/** Each term costs a pass over its occurrences. */
export const MOST_TERMS = 64;

/** What a question asks for, in the forms that ranking uses. */
export interface Inquiry {
  /** The question as the speakers whom it names would put it, which is how their messages are worded. */
  firstPerson: string;
  terms: string[];
  pairs: string[];
  /** The speakers whom it names. Their names say whose words to look at, not what the words are. */
  speakers: ReadonlySet<string>;
  /** Those of them who are named first, whom the question is usually about. */
  chiefSpeakers: ReadonlySet<string>;
  speakerTerms: string[];
  /** The terms of each other name that something which it names goes by. */
  aliases: string[][];
  period: { start: number; end: number } | undefined;
  kinds: Kind[];
  wantsTime: boolean;
  wantsNumber: boolean;
  wantsSeveral: boolean;
  wantsAssistant: boolean;
}

export function inquiryOf(
  question: string,
  parsed: OutputOf<'query'>,
  knownSpeakers: Segment['speakers'],
): Inquiry {
  const speakers = speakersNamed(question, knownSpeakers);
  const speakerTerms = topicTerms([...speakers].join(' '));
  const isSpeaker = (term: string): boolean => speakerTerms.includes(term);
  const withoutSpeakers = (terms: string[]): string[] => terms.filter((term) => !isSpeaker(term));

  const topical = topicTerms([question, ...parsed.expanded_queries].join('\n'));
  const coreTerms = topicTerms(withoutFraming(question));
  const framing = new Set(topicTerms(question).filter((term) => !coreTerms.includes(term)));
  const unframed = withoutSpeakers(topical).filter((term) => !framing.has(term));
  const firstNamed = coreTerms.find(isSpeaker) ?? '';
  const choices = [unframed, withoutSpeakers(topical), topical, wordsOf(question).map(({ term }) => term)];
  return {
    firstPerson: unframed.length > 0 ? inFirstPerson(question, isSpeaker) : question,
    terms: [...new Set(choices.find((terms) => terms.length > 0))].slice(0, MOST_TERMS),
    pairs: [...new Set(pairTerms(withoutSpeakers(coreTerms)))].slice(0, MOST_TERMS),
    speakers,
    chiefSpeakers: new Set([...speakers].filter((speaker) => topicTerms(speaker).includes(firstNamed))),
    speakerTerms,
    aliases: [],
    period: periodOf(parsed.temporal_constraints),
    kinds: parsed.type_filters,
    wantsTime: asksWhen(question),
    wantsSeveral: asksForSeveral(question),
    wantsNumber: asksHowMany(question),
    wantsAssistant: asksWhatAssistantSaid(question),
  };
}

/** What of a question may be names. Where the writer uses capitals, "mark the date" doesn't name Mark. */
export function withoutCommonWords(question: string): string {
  return /.\p{Lu}/u.test(question) ? question.replace(/(?<![\p{L}\p{N}])\p{Ll}\p{L}*/gu, '') : question;
}

/** A first or a last name is enough. */
export function speakersNamed(question: string, known: Segment['speakers']): Set<string> {
  const [all, capitals] = [new Set(topicTerms(question)), new Set(topicTerms(withoutCommonWords(question)))];
  const named = new Set<string>();
  for (const [speaker, parts] of known) {
    const written = /^\p{Lu}/u.test(speaker) ? capitals : all;
    if (written.has(parts[0] ?? '') || written.has(parts.at(-1) ?? '')) named.add(speaker);
  }
  return named;
}

function inFirstPerson(question: string, isSpeaker: (term: string) => boolean): string {
  const marked = question.replace(
    /([\p{L}\p{N}]+)(['’]s\b)?/gu,
    (whole, word: string, possessive?: string) => {
      const terms = topicTerms(word);
      if (terms.length === 0 || !terms.every(isSpeaker)) return whole;
      return possessive ? 'my' : 'I';
    },
  );
  // A full name has become two pronouns.
  return marked.replace(/\b(?:I )+(I|my)\b/g, '$1');
}

function periodOf({ after, before }: OutputOf<'query'>['temporal_constraints']): Inquiry['period'] {
  const [first, last] = [Date.parse(after ?? ''), Date.parse(before ?? '')];
  if (Number.isNaN(first) && Number.isNaN(last)) return undefined;
  return {
    start: Number.isNaN(first) ? Number.NEGATIVE_INFINITY : first,
    end: Number.isNaN(last) ? Number.POSITIVE_INFINITY : last + DAY_MS,
  };
}
