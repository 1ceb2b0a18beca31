import { type DateMention, describeDate, findDates } from '../../english/dates.js';
import { asksAboutFuture, asksWhen, questionIn } from '../../english/question.js';
import type { Kind } from '../../memory/vocabulary.js';
import { STOP_WORDS } from '../../storage/search/words.js';
import type { LocalOperation } from './local-operation.js';

const KIND_WORDS: [Kind, RegExp][] = [
  ['preference', /\b(?:prefer\w*|favou?rites?|dislikes?)\b/i],
  ['decision', /\b(?:decid\w+|decisions?)\b/i],
  ['rule', /\b(?:rules?|conventions?|guidelines?)\b/i],
  ['constraint', /\b(?:constraints?|restrictions?|allowed|forbidden)\b/i],
  ['lesson', /\blessons?\b/i],
  ['open_question', /\b(?:open questions?|unresolved|undecided)\b/i],
  ['working_assumption', /\bassum\w+\b/i],
  ['event', /\bhappened\b/i],
];

const CAPITALISED_RUN = /\p{Lu}[\p{L}\p{N}+#-]*(?: \p{Lu}[\p{L}\p{N}+#-]*)*/gu;

/** Reads a question's dates, names and kind. It loads no parser, because every recall runs it. */
export const query: LocalOperation<'query'> = async ({ today, question: asked }) => {
  const question = questionIn(asked);
  const dates = findDates(question, today, asksAboutFuture(question) ? 'future' : 'past');
  const undated = replaceDates(question, dates, () => ' ');
  const keywords = undated.split(/[\s,;:!?]+/).filter((word) => word && !isFunctionWord(word));
  const expanded = [question, replaceDates(question, dates, describeDate), keywords.join(' ')];
  return {
    expanded_queries: [...new Set(expanded)].filter(Boolean),
    temporal_constraints: periodOf(question, dates),
    type_filters: KIND_WORDS.filter(([, words]) => words.test(question)).map(([kind]) => kind),
    entities: namesIn(undated),
    intent: dates.length > 0 || asksWhen(question) ? 'temporal_lookup' : 'lookup',
  };
};

/** The first and last day that the question is about, both included. "Before" and "since" leave one open. */
function periodOf(question: string, dates: DateMention[]): { after: string | null; before: string | null } {
  const [only] = dates;
  if (!only) return { after: null, before: null };
  const lead = dates.length === 1 ? question.slice(0, only.start) : '';
  const after = dates.map(({ first }) => first).sort()[0] as string;
  const before = dates
    .map(({ last }) => last)
    .sort()
    .at(-1) as string;
  return {
    after: /\b(?:before|until|till|by|as of|prior to) (?:the )?$/i.test(lead) ? null : after,
    before: /\b(?:after|since) (?:the )?$/i.test(lead) ? null : before,
  };
}

function replaceDates(text: string, dates: DateMention[], write: (date: DateMention) => string): string {
  return dates.reduceRight(
    (rest, date) => rest.slice(0, date.start) + write(date) + rest.slice(date.end),
    text,
  );
}

/** A sentence's first word has a capital anyway, so alone it counts only as a possessive or with more capitals. */
function namesIn(text: string): string[] {
  const names = [...text.matchAll(CAPITALISED_RUN)].flatMap(({ 0: run, index }) => {
    const opens = /(?:^|[.!?]\s)\s*$/.test(text.slice(0, index));
    const possessive = /^['’]s\b/.test(text.slice(index + run.length));
    const words = run.split(' ');
    if (isFunctionWord(words[0] as string) || (opens && !possessive && !/^.\S*\p{Lu}/u.test(run)))
      words.shift();
    return words.length > 0 ? [words.join(' ')] : [];
  });
  return [...new Set(names)];
}

function isFunctionWord(word: string): boolean {
  return STOP_WORDS.has(word.toLowerCase().replace(/['’](?:s|m|re|ve|ll|d)$/, ''));
}
