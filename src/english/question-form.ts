import { UNNAMED_USER } from '../memory/vocabulary.js';
import { phrases } from './grammar.js';
import { ATTRIBUTES } from './topics.js';

/** The sort of answer that a question asks for. `time` is a clock time or a recurring day, and `date` is one occasion. */
export type Form =
  | 'choice'
  | 'yes-no'
  | 'date'
  | 'time'
  | 'duration'
  | 'frequency'
  | 'amount'
  | 'who'
  | 'where'
  | 'reason'
  | 'thing';

const PREAMBLE =
  /^(?:(?:hey|hi|so|ok|okay|please|and|but)[, ]+|(?:(?:can|could|would|will) you |i was wondering if you could )?(?:please )?(?:tell|remind) me(?: of| again)?[,: ]+|do you (?:know|remember|recall)[,: ]+)+(?=\S)/i;

/** The first matching pattern gives the form. */
const FORMS: [Form, RegExp][] = [
  [
    'choice',
    /^(?:am|do|does|did|is|are|was|were|has|have|will|would|should)\b.* or (?!not\b)|^(?:which|who|what)\b.*[,:] .* or /i,
  ],
  [
    'yes-no',
    /^(?:if|whether|(?:am|do|does|did|is|are|was|were|has|have|had|can|could|will|would|should|may|must)(?:n['’]t)?)\b/i,
  ],
  ['time', /\b(?:what|which) (?:time|(?:week)?days?\b(?! (?:did|was|will)))|\bday of the week\b/i],
  [
    'date',
    /^(?:\w+ )?when(?:['’]?s)? (?!i\b|we\b)|^(?:\w+ )?(?:what|which) (?:date|day|week|month|year)\b|\bhow long ago\b/i,
  ],
  ['duration', /\bhow long\b/i],
  ['frequency', /\bhow (?:often|frequently)\b/i],
  ['amount', /\bhow (?:many|much|old|tall|far|big|heavy)\b/i],
  ['who', /^(?:\w+ )?whom?\b|^whose\b/i],
  ['where', /^(?:\w+ )?where(?:['’]?s)?\b/i],
  ['reason', /^(?:why|how)\b/i],
];

const ASKS_JOB = /^what (?:do(?= i )|does) ((?:my )?[\p{L}-]+) do(?: for (?:a living|work))?\W*$/iu;

/** Drops openers such as "can you tell me", and rewrites "What does X do?" as "What is X's job?". */
export function plainly(question: string): string {
  const bare = question.trim().replace(PREAMBLE, '');
  return bare.replace(ASKS_JOB, (_, who) => `What is ${/^i$/i.test(who) ? 'my' : `${who}'s`} job?`);
}

export function formOf(question: string): Form {
  // Only the last sentence is classified, since people often give background before they ask.
  const last = plainly(question.split(/(?<=\p{Ll}{3}[.!]) +(?=\p{Lu})/u).at(-1) ?? '');
  return FORMS.find(([, pattern]) => pattern.test(last))?.[0] ?? 'thing';
}

/** Which of several successive values a question wants. `past` says only that it need not be the current one. */
export type Outlook = 'present' | 'past' | 'previous' | 'first';

const FIRST = /\b(?:initially|originally|at first|(?:initial|original) \w+)\b/i;
const PREVIOUS =
  /\b(?:previous(?:ly)?|former(?:ly)?|used? to(?! \w+ (?:the|my|our)\b)|earlier|prior|before\b)/i;
const PAST = /\b(?:did|was|were|had|ever|has \w+ been|have \w+ been|in (?:19|20)\d\d)\b/i;
const NOW = /\b(?:now|currently|these days|nowadays|still)\b/i;

export function outlookOf(question: string): Outlook {
  if (NOW.test(question)) return 'present';
  if (FIRST.test(question)) return 'first';
  if (/\bused to be\b|\b(?:previous|former|old) \w+\W*$/i.test(question)) return 'previous';
  if (!PAST.test(question)) return 'present';
  return PREVIOUS.test(question) ? 'previous' : 'past';
}

export function wantsHistory({ outlook }: { outlook: Outlook }): boolean {
  return outlook === 'previous' || outlook === 'first';
}

/** Whether superseded values are needed: for a question about the past, or to answer no to "Do I still …?". */
export function needsHistory(question: string): boolean {
  return outlookOf(question) !== 'present' || formOf(question) === 'yes-no';
}

/** Whether the reader model is needed. Yes-or-no questions and dates of past events are answered by rules. */
export function needsReader(question: string): boolean {
  const form = formOf(question);
  return form !== 'yes-no' && (form !== 'date' || outlookOf(question) === 'present');
}

const BY_NOUN =
  /^(?:what|who|where)(?:['’]?s| is| was) (?:my|(.+)['’]s) (?:current )?([a-z ]+?)(?: now)?\W*$/i;
const BY_VERB =
  /^(?:where|who|what|which)(?: [a-z]+)? (?:do|does|did) (?:i|(.+?)) (?:currently )?([a-z]+(?: (?:in|at|for|as|to|with))?)(?: now)?\W*$/i;

export interface Attribute {
  entity: string;
  predicate: string;
}

/** Parses a simple question such as "Where does Sam live?" into an entity and one of the `ATTRIBUTES`. */
export function attributeAsked(question: string, asker: string = UNNAMED_USER): Attribute | undefined {
  const text = plainly(question).replace(/^how old am i\b/i, 'what is my age');
  const attributes = Object.entries(ATTRIBUTES);
  const [, owner, noun] = BY_NOUN.exec(text) ?? [];
  const [, subject, verb] = BY_VERB.exec(text) ?? [];
  // "Job" is listed under both `works_at` and `occupation`. A question means the second, so the last match wins.
  const found = noun
    ? attributes.findLast(([, { nouns }]) => phrases(nouns).includes(noun.toLowerCase()))
    : attributes.find(
        ([, { verbs = '' }]) =>
          verb && phrases(verbs).some((way) => `${way} `.startsWith(`${verb.toLowerCase()} `)),
      );
  return (
    found && {
      predicate: found[0],
      entity: (noun ? owner : subject)?.replace(/^the user$/i, UNNAMED_USER) ?? asker,
    }
  );
}
