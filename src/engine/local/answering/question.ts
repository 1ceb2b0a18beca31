import { type DateMention, findDates, withoutDates } from '../../../english/dates.js';
import { phrases } from '../../../english/grammar.js';
import { asksAboutFuture, asksWhatAssistantSaid } from '../../../english/question.js';
import {
  type Attribute,
  attributeAsked,
  type Form,
  formOf,
  type Outlook,
  outlookOf,
  plainly,
} from '../../../english/question-form.js';
import { tag } from '../../../english/tag.js';
import { is, isNominal, isPlural, type Token, tokenize } from '../../../english/tokens.js';
import { ATTRIBUTES, CATEGORIES, SYNONYMS } from '../../../english/topics.js';
import { DOG_BREEDS, HEALTH, LIKING, OCCUPATIONS, PETS, RELATIONS } from '../../../english/vocabulary.js';
import { groupBy } from '../../../memory/collections.js';
import { seedPredicates } from '../../../memory/records/predicate.js';
import { stem, wordsOf } from '../../../storage/search/words.js';

const SYNONYM_STEMS = new Map(
  [...SYNONYMS].map(([word, usual]) => [stem(word.replaceAll('-', '')), stem(usual)]),
);

/** The terms that say what a text is about, with synonyms made alike. */
export function termsOf(text: string): string[] {
  return wordsOf(text)
    .filter(({ stop }) => !stop)
    .map(({ term }) => SYNONYM_STEMS.get(term) ?? term);
}

/** Words that may stand inside a phrase without changing it, as in "start a new job at". */
const FILLERS = new Set(['a', 'an', 'the', 'new']);

/** All of a text's stems in order, between spaces, so that a phrase can be looked up in it. */
function wordingOf(text: string): string {
  const stems = wordsOf(text).map(({ term }) => term);
  return ` ${stems.filter((term) => !FILLERS.has(term)).join(' ')} `;
}

/** Words that a question may use for what a statement puts differently: "car" for "Kia", "live" for "moved to". */
const IMPLICATIONS: [wording: string, terms: string[]][] = [
  ...Object.values(ATTRIBUTES).flatMap(({ verbs = '', nouns }) => {
    const ways = phrases(`${verbs}, ${nouns}`).map((way) => way.replace(/^be /, ''));
    return implying(
      ways.filter((way) => way.includes(' ') || termsOf(way).length > 0),
      ways.join(' '),
    );
  }),
  ...[...CATEGORIES].flatMap(([member, category]) => implying([member], category)),
  ...implying([...OCCUPATIONS], 'job work occupation profession living'),
  ...implying(['age'], 'old'),
  ...implying([...PETS], 'pet animal'),
  ...implying([...DOG_BREEDS], 'dog breed'),
  ...implying([...HEALTH], 'health medical condition'),
  ...implying(['went to', 'been to', 'back from', 'trip to', 'flew to', 'travel to'], 'visit travel trip'),
  ...implying(
    LIKING.filter((way) => !way.includes(' ')),
    'like love enjoy favourite',
  ),
];

/** By their first word, so that a text is checked against few of them. */
const BY_OPENING = groupBy(IMPLICATIONS, ([wording]) => wording.split(' ')[1] ?? '');

function implying(ways: string[], meaning: string): [string, string[]][] {
  return ways.map((way) => [wordingOf(way), termsOf(meaning)]);
}

/** The terms that a text implies without having them. */
export function impliedTerms(text: string, predicate = ''): Set<string> {
  const attribute = Object.hasOwn(ATTRIBUTES, predicate) ? ATTRIBUTES[predicate]?.nouns : '';
  // "My dentist" says nothing of the speaker's own job.
  const own = text.replace(/(?:\bmy|\bour|['’]s) (\p{L}+)/giu, (phrase, noun) =>
    OCCUPATIONS.has(noun) ? '' : phrase,
  );
  const wording = wordingOf(
    `${own}  ${OCCUPATIONS.has(predicate) ? '' : predicate.replaceAll('_', ' ')} ${attribute}`,
  );
  const implied = new Set<string>();
  for (const word of wording.split(' ')) {
    for (const [way, terms] of BY_OPENING.get(word) ?? [])
      if (wording.includes(way)) for (const term of terms) implied.add(term);
  }
  return implied;
}

export interface Question {
  text: string;
  /** Without its dates, which a message seldom spells out, so that the reader would miss them. */
  undated: string;
  form: Form;
  outlook: Outlook;
  /** Every term in it. */
  allTerms: ReadonlySet<string>;
  /** What it is about, apart from speakers, dates and words that only frame a question. */
  terms: string[];
  /** The terms of each name or identifier in it, other than a speaker's. */
  names: string[][];
  /** The terms of each run of nouns in it, with their adjectives. Verbs get reworded; these seldom do. */
  things: string[][];
  /** The kind of thing that it wants: "colour" in "What colour is my bike?". */
  focus: string;
  /** The relatives, friends and pets that it names by what they are. */
  relations: string[];
  /** The speakers whom it asks about, in order. Empty when it names none, or "I" could be any of them. */
  speakers: string[];
  firstPerson: boolean;
  aboutAssistant: boolean;
  /** It asks what was said in an earlier chat, by either side. */
  aboutChat: boolean;
  wantsName: boolean;
  wantsSeveral: boolean;
  dates: DateMention[];
  /** The common attribute that it plainly asks for. */
  attribute?: Attribute;
}

/** Words that frame a question, and that its answer needn't have. */
const FRAMING = new Set(
  termsOf(`kind type sort mention say tell recently recent lately currently current now still usually like
    specific particular previous previously former initially originally far thing use get go make take
    may according conversation chat discuss remind wondering whats wheres whos hows whens im many much long often name called likely anymore
    brand model exactly ago activity topic event item main reason`),
);

const AUXILIARY = 'is|are|was|were|am|do|does|did|has|have|had|can|could|will|would|should|might';
/** Captures "colour" in "What colour is …", and `OWNED_FOCUS` does in "What is my bike's colour?". */
const FOCUS = new RegExp(
  `\\b(?:what|which|how many|how much) (?:(?:kinds?|types?|sorts?) of )?((?:(?!(?:${AUXILIARY}|of)\\b)[\\p{L}-]+ ){1,3})(?:${AUXILIARY}|of)\\b`,
  'iu',
);
const OWNED_FOCUS =
  /\b(?:what|who)(?:['’]?s| is| are| was| were) (?:.*(?:\bmy|\bour|\bthe|['’]s) )((?:(?!\p{L}+ing\b|(?:with|by|from|about)\b)[\p{L}-]+ ?){1,3}?)(?: (?:of|for|in|at|on|to) .*)?\W*$/iu;
/** A run of capitalised words after the first word, or an identifier with a digit. */
const NAME =
  /(?<!^)\b\p{Lu}[\p{L}\p{N}]*(?:[ -]\p{Lu}[\p{L}\p{N}]*)*|\b[\p{L}][\p{L}\p{N}]*(?:[-_./][\p{L}\p{N}]+)*[-_./]?\d[\p{L}\p{N}]*/gu;
/** "List …", "What are …", "some of my …", and the present perfect of "Where has she been?". */
const ASKS_SEVERAL =
  /^(?:list|name)\b|^(?:what|who|which) (?:are|were)\b(?! (?:we|you|they)\b)|\b(?:some|all) (?:of )?(?:the|my|our)\b|^(?:what|where|who)\b[\w ]* (?:has|have) \w+ (?:\w+ed|been|done|made|seen|read|met|bought|written|taken)\b/i;

/** The terms of each registered attribute that takes many values, such as `allergic_to` and `speaks`. */
const MANY_VALUED = new Set(
  seedPredicates
    .filter(({ cardinality, temporal, edge }) => cardinality !== 'one' && !temporal && !edge)
    .map(({ name }) => termsOf(name.replaceAll('_', ' ')).join(' ')),
);

export function readQuestion(
  asked: string,
  context: { speakers: string[]; asker?: string; today?: string },
): Question {
  const text = plainly(asked);
  const dates = findDates(text, context.today, asksAboutFuture(text) ? 'future' : 'past');
  const undated = withoutDates(text, dates);
  const firstPerson = /\b(?:i|im|me|my|mine|we|our|us)\b/i.test(text);
  const tokens = tag(tokenize(text));
  const named = speakersIn(tokens, context.speakers);
  const speakerTerms = new Set(named.flatMap(termsOf));
  const topical = (part: string): string[] => termsOf(part).filter((term) => !speakerTerms.has(term));
  const meaningful = (part: string): string[] => [
    ...new Set(topical(part).filter((term) => !FRAMING.has(term))),
  ];

  const form = formOf(text);
  const wanted = FOCUS.exec(text)?.[1]?.trim();
  const focus = wanted ?? OWNED_FOCUS.exec(text)?.[1]?.trim() ?? '';
  const terms = meaningful(undated);
  return {
    text,
    undated,
    form,
    outlook: outlookOf(text),
    allTerms: new Set(termsOf(text)),
    terms: terms.length > 0 ? terms : [...new Set(topical(undated))],
    names: [...undated.matchAll(NAME)].map(([name]) => topical(name)).filter((name) => name.length > 0),
    // The tagger takes the verb of "Who reviews changes?" for a noun.
    things: nounRuns(tokens.slice(/^who /i.test(text) ? 2 : 0))
      .map(meaningful)
      .filter((thing) => thing.length > 0),
    focus: topical(focus).length > 0 && !/\b(?:names?|called)\b/i.test(focus) ? focus : '',
    relations: relationsIn(text),
    speakers: firstPerson && context.asker ? [context.asker, ...named] : named,
    firstPerson,
    aboutAssistant: asksWhatAssistantSaid(text),
    aboutChat:
      /\b(?:our|that|the) (?:\w+ )?(?:chat|conversation|discussion)\b|\bwe (?:discussed|talked|spoke)\b/i.test(
        text,
      ),
    wantsName:
      form === 'who' || form === 'where' || /^(?:\w+ )?which\b|\b(?:names?|called|title)\b/i.test(text),
    wantsSeveral:
      ['thing', 'who', 'where'].includes(form) &&
      (isPlural(wanted?.toLowerCase().split(' ').at(-1) ?? '') ||
        ASKS_SEVERAL.test(text) ||
        MANY_VALUED.has(terms.filter((term) => !termsOf(focus).includes(term)).join(' '))),
    dates,
    attribute: attributeAsked(undated, context.asker),
  };
}

/** Whether the question wants one value that may have changed, so that the order of the statements matters. */
export function mayHaveChanged({ outlook, form, firstPerson, wantsSeveral, dates }: Question): boolean {
  return (outlook !== 'past' || form === 'amount' || firstPerson) && !wantsSeveral && dates.length === 0;
}

/** "The old billing service's port" has two: "old billing service" and "port". */
export function nounRuns(tokens: Token[]): string[] {
  const runs: Token[][] = [[]];
  for (const token of tokens) {
    if (isNominal(token) || is(token, 'ADJ')) runs.at(-1)?.push(token);
    else runs.push([]);
  }
  return runs.filter((run) => run.some(isNominal)).map((run) => run.map(({ text }) => text).join(' '));
}

/** The speakers whose first or last name is in a question. The verb "will" doesn't name a speaker called Will. */
function speakersIn(tokens: Token[], speakers: string[]): string[] {
  const parts = tokens
    .filter((token) => !is(token, 'AUX', 'DET'))
    .flatMap(({ text }) => text.toLowerCase().split(/[^\p{L}\p{N}]+/u));
  const placeOf = (speaker: string): number => {
    const name = speaker.toLowerCase().split(/[^\p{L}\p{N}]+/u);
    return parts.findIndex((part) => part !== '' && (part === name[0] || part === name.at(-1)));
  };
  return speakers.filter((speaker) => placeOf(speaker) >= 0).sort((a, b) => placeOf(a) - placeOf(b));
}

/** Finds "my sister" and "Ana's older dog", but not "a sister". */
function relationsIn(text: string): string[] {
  const owned = text.toLowerCase().matchAll(/(?<=(?:\b(?:my|our|his|her|their)|['’]s) (?:[a-z]+ )?)[a-z-]+/g);
  return [...owned].flatMap(([word]) => (isRelation(word) ? termsOf(word) : []));
}

export function isRelation(word: string): boolean {
  return [word, word.replace(/s$/, '')].some((form) => RELATIONS.has(form) || PETS.has(form));
}
