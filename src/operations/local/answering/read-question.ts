import { type DateMention, findDates } from '../dates/find-dates.js';
import { asksAboutFuture, asksWhatAssistantSaid } from '../question.js';
import { words } from '../vocabulary/lists.js';
import { PETS, RELATIONS } from '../vocabulary/nouns.js';
import { type Outlook, outlookOf } from './outlook.js';
import { termsOf } from './terms.js';

export type Form =
  'choice' | 'yes-no' | 'date' | 'time' | 'duration' | 'frequency' | 'amount' | 'who' | 'thing';

export interface Question {
  text: string;
  form: Form;
  outlook: Outlook;
  /** What it is about, apart from speakers, dates and words that only frame a question. */
  terms: string[];
  /** The terms of each name or identifier in it, other than a speaker's. */
  names: string[][];
  /** The kind of thing that it wants: "breed" in "What breed is my dog?". */
  focus: string[];
  /** The relatives, friends and pets that it names by what they are. */
  relations: string[];
  /** The speakers whom it asks about, in order. Empty when it names none, or "I" could be any of them. */
  speakers: string[];
  firstPerson: boolean;
  aboutAssistant: boolean;
  wantsSeveral: boolean;
  dates: DateMention[];
}

const PREAMBLE =
  /^(?:(?:hey|hi|so|ok|okay|please|and|but)[, ]+|(?:(?:can|could|would|will) you )?(?:please )?(?:tell|remind) me(?: of| again)?[,: ]+|do you (?:know|remember|recall)[,: ]+)+(?=\S)/i;

/** The first that matches decides. */
const FORMS: [Form, RegExp][] = [
  [
    'choice',
    /^(?:do|does|did|is|are|was|were|has|have|will|would|should)\b.* or (?!not\b)|^(?:which|who|what)\b.*[,:] .* or /i,
  ],
  [
    'yes-no',
    /^(?:if|whether|(?:am|do|does|did|is|are|was|were|has|have|had|can|could|will|would|should|may|must)(?:n['’]t)?)\b/i,
  ],
  ['time', /\b(?:what|which) (?:time|(?:week)?days?\b(?! (?:did|was|will)))|\bday of the week\b/i],
  ['date', /^(?:\w+ )?when(?:['’]?s)? (?!i\b|we\b)|^(?:\w+ )?(?:what|which) (?:date|day|week|month|year)\b/i],
  ['duration', /\bhow long\b/i],
  ['frequency', /\bhow (?:often|frequently)\b/i],
  ['amount', /\bhow (?:many|much|old|tall|far|big|heavy)\b/i],
  ['who', /^(?:\w+ )?whom?\b|^whose\b/i],
];

const FRAMING = new Set(
  termsOf(`kind type sort mention say tell recently recent lately currently current now still usually like
    specific particular previous previously former initially originally far thing use get go make take
    according conversation whats wheres whos hows whens im many much long often name called likely`),
);

const AUXILIARY = 'is|are|was|were|do|does|did|has|have|had|can|could|will|would|should|might';
const FOCUS = new RegExp(
  `\\b(?:what|which|how many|how much) (?:(?:kinds?|types?|sorts?) of )?((?:(?!(?:${AUXILIARY}|of)\\b)[\\p{L}-]+ ){1,3})(?:${AUXILIARY}|of)\\b`,
  'iu',
);
const OWNED_FOCUS =
  /\b(?:what|who)(?:['’]?s| is| are| was| were) (?:.*(?:\bmy|\bour|\bthe|['’]s) )([\p{L} -]+?)(?: (?:of|for|in|at|on|to) .*)?\W*$/iu;
const NAME =
  /(?<!^)\b\p{Lu}[\p{L}\p{N}]*(?:[ -]\p{Lu}[\p{L}\p{N}]*)*|\b[\p{L}][\p{L}\p{N}]*(?:[-_./][\p{L}\p{N}]+)*[-_./]?\d[\p{L}\p{N}]*/gu;
const SINGULAR = words(
  'series species news status address business class glass bus campus focus process progress lens',
);
const ASKS_SEVERAL =
  /^(?:list|name)\b|^(?:what|who|which) (?:are|were)\b(?! (?:we|you|they)\b)|\b(?:some|all) (?:of )?(?:the|my|our)\b|\ballergic to\b|^(?:what|where|who)\b[\w ]* (?:has|have) \w+ (?:\w+ed|been|done|made|seen|read|met|bought|written|taken)\b/i;

export function readQuestion(
  asked: string,
  context: { speakers: string[]; asker?: string; today?: string },
): Question {
  const text = asked.trim().replace(PREAMBLE, '');
  const dates = findDates(text, context.today, asksAboutFuture(text) ? 'future' : 'past');
  const undated = dates.reduceRight((rest, { start, end }) => rest.slice(0, start) + rest.slice(end), text);
  const firstPerson = /\b(?:i|im|me|my|mine|we|our|us)\b/i.test(text);
  const named = speakersIn(text, context.speakers);
  const speakerTerms = new Set(named.flatMap(termsOf));
  const topical = (part: string): string[] => termsOf(part).filter((term) => !speakerTerms.has(term));
  const meaningful = (part: string): string[] => [
    ...new Set(topical(part).filter((term) => !FRAMING.has(term))),
  ];

  const form = FORMS.find(([, pattern]) => pattern.test(text))?.[0] ?? 'thing';
  const focus = (FOCUS.exec(text)?.[1] ?? OWNED_FOCUS.exec(text)?.[1] ?? '').trim();
  const head = focus.toLowerCase().split(' ').at(-1) ?? '';
  const plural = /[^su]s$|^(?:people|children)$/.test(head) && !SINGULAR.has(head) && FOCUS.test(text);
  const terms = meaningful(undated);
  return {
    text,
    form,
    outlook: outlookOf(text),
    terms: terms.length > 0 ? terms : [...new Set(topical(undated))],
    names: [...undated.matchAll(NAME)].map(([name]) => topical(name)).filter((name) => name.length > 0),
    focus: meaningful(focus),
    relations: relationsIn(text),
    speakers: firstPerson && context.asker ? [context.asker, ...named] : named,
    firstPerson,
    aboutAssistant: asksWhatAssistantSaid(text),
    wantsSeveral: (form === 'thing' || form === 'who') && (plural || ASKS_SEVERAL.test(text)),
    dates,
  };
}

/** A first or a last name is enough. */
function speakersIn(text: string, speakers: string[]): string[] {
  const parts = text.toLowerCase().split(/[^\p{L}\p{N}]+/u);
  const placeOf = (speaker: string): number => {
    const name = speaker.toLowerCase().split(/[^\p{L}\p{N}]+/u);
    return parts.findIndex((part) => part !== '' && (part === name[0] || part === name.at(-1)));
  };
  return speakers.filter((speaker) => placeOf(speaker) >= 0).sort((a, b) => placeOf(a) - placeOf(b));
}

/** Finds "my sister" and "Ana's older dog", but not "a sister". */
export function relationsIn(text: string): string[] {
  const owned = text.toLowerCase().matchAll(/(?<=(?:\b(?:my|our|his|her|their)|['’]s) (?:[a-z]+ )?)[a-z-]+/g);
  return [...owned].flatMap(([word]) => (isRelation(word) ? termsOf(word) : []));
}

export function isRelation(word: string): boolean {
  return [word, word.replace(/s$/, '')].some((form) => RELATIONS.has(form) || PETS.has(form));
}
