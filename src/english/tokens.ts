import type { Lean } from './date-phrases.js';
import { type DateMention, findDates } from './dates.js';
import { ABBREVIATIONS, IRREGULAR_VERBS, SPELLINGS, TITLES, UNCHANGING_VERBS, words } from './grammar.js';
import { canBe, isKnown } from './lexicon.js';
import { PETS, RELATIONS } from './vocabulary.js';

export type Tag =
  | 'NOUN'
  | 'NAME'
  | 'VERB'
  | 'AUX'
  | 'ADJ'
  | 'ADV'
  | 'PREP'
  | 'DET'
  /** "my", "their" and the like. */
  | 'POSS'
  /** The possessive ending. */
  | 'OF'
  | 'PRON'
  | 'NUM'
  | 'DATE'
  /** A path, command, address or identifier, which is kept exactly. */
  | 'CODE'
  | 'QUOTE'
  | 'CONJ'
  | 'SUB'
  | 'WH'
  | 'NOT'
  | 'PUNCT';

export interface Token {
  /** Offsets in the text. Both tokens of a contraction have the offsets of the whole contraction. */
  start: number;
  end: number;
  /** The token as written, but with a contraction or an abbreviation expanded. */
  text: string;
  /** `text` in lower case. */
  word: string;
  tag: Tag;
  /** The date of a time phrase, resolved both backwards and forwards. Absent if it is relative to an unknown time. */
  dates?: Partial<Record<Lean, DateMention>>;
}

const LISTS = new Map<string, ReadonlySet<string>>();

/** Whether a word is in a space-separated list. Each list is parsed once and cached, so it must be a constant. */
function oneOf(word: string | undefined, list: string): boolean {
  let listed = LISTS.get(list);
  if (!listed) {
    listed = words(list);
    LISTS.set(list, listed);
  }
  return word !== undefined && listed.has(word);
}

export function is(token: Token | undefined, ...tags: Tag[]): boolean {
  return token !== undefined && tags.includes(token.tag);
}

/** Whether the token's word is in a space-separated list. */
export function says(token: Token | undefined, list: string): boolean {
  return token !== undefined && token.tag !== 'DATE' && oneOf(token.word, list);
}

export function anyIs(tokens: Token[], ...tags: Tag[]): boolean {
  return tokens.some(({ tag }) => tags.includes(tag));
}

export function anySays(tokens: Token[], list: string): boolean {
  return tokens.some((token) => says(token, list));
}

export function isIn(token: Token | undefined, listed: { has(word: string): boolean }): boolean {
  return token !== undefined && listed.has(token.word);
}

export function isNominal(token: Token | undefined): boolean {
  return is(token, 'NOUN', 'NAME', 'CODE', 'QUOTE', 'NUM');
}

/** A copy of the token with other text, and the same offsets. */
export function withText(token: Token, text: string): Token {
  return { ...token, text, word: text.toLowerCase() };
}

/** The index of the first token at or after `from` that passes `test`, or the number of tokens if none does. */
export function until<Item extends Token>(
  tokens: Item[],
  test: (token: Item, index: number) => boolean,
  from = 0,
): number {
  let index = from;
  while (index < tokens.length && !test(tokens[index] as Item, index)) index++;
  return index;
}

/** The index of the first token at or after `from` that is no adverb or negation. */
export function pastAdverbs(tokens: Token[], from = 0): number {
  return until(tokens, (token) => !is(token, 'ADV', 'NOT'), from);
}

/** The last token before an index that is no adverb or negation. */
export function wordBefore(tokens: Token[], index: number): Token | undefined {
  let at = index - 1;
  while (is(tokens[at], 'ADV', 'NOT')) at--;
  return tokens[at];
}

type VerbForm = 'base' | 'third' | 'past' | 'participle' | 'ing';

const IRREGULAR = new Map<string, { base: string; form: VerbForm }>([
  ...IRREGULAR_VERBS.flatMap(([base = '', past = '', participle = base]) => [
    ...(participle === base ? [] : [[participle, { base, form: 'participle' }] as const]),
    [past, { base, form: 'past' }] as const,
  ]),
  ...(['am', 'are', 'be'] as const).map((word) => [word, { base: 'be', form: 'base' }] as const),
  ...(['was', 'were'] as const).map((word) => [word, { base: 'be', form: 'past' }] as const),
  ['is', { base: 'be', form: 'third' }],
  ['been', { base: 'be', form: 'participle' }],
  ['being', { base: 'be', form: 'ing' }],
  ['has', { base: 'have', form: 'third' }],
  ['does', { base: 'do', form: 'third' }],
  ['goes', { base: 'go', form: 'third' }],
  ['going', { base: 'go', form: 'ing' }],
  ['doing', { base: 'do', form: 'ing' }],
]);

/** The form that a word has if it is a verb. A regular participle counts as past. */
export function formOf(word: string): VerbForm {
  const irregular = IRREGULAR.get(word);
  if (irregular) return irregular.form;
  if (word.endsWith('ing') && /[aeiouy]/.test(word.slice(0, -3))) return 'ing';
  if (/..ed$/.test(word) && (!word.endsWith('eed') || /(?:agr|fr|guarant)eed$/.test(word))) return 'past';
  return /[^su]s$/.test(word) ? 'third' : 'base';
}

export function hasForm(token: Token | undefined, ...forms: VerbForm[]): boolean {
  return token !== undefined && forms.includes(formOf(token.word));
}

/** Whether a word could follow "has" or a passive's "was". */
export function mayBeParticiple(token: Token): boolean {
  return (
    hasForm(token, 'past', 'participle') || isIn(token, UNCHANGING_VERBS) || says(token, 'run come become')
  );
}

export function baseOf(word: string): string {
  const irregular = IRREGULAR.get(word);
  if (irregular) return irregular.base;
  const form = formOf(word);
  if (form === 'base') return word;
  if (form === 'third') return singular(word);
  const stem = word.replace(/(?:ing|ed)$/, '');
  // Restore a silent "e" after a single vowel and consonant ("hoped"), or when the stem is not a verb by itself.
  const silentE = /[^aeiou][aeiou][^aeiouwxy]$|^us$/.test(stem) || !canBe(stem, 'VERB');
  const guesses = [stem.replace(/i$/, 'y'), stem.replace(/(.)\1$/, '$1')];
  guesses.unshift(...(silentE ? [`${stem}e`, stem] : [stem]));
  return guesses.find((guess) => canBe(guess, 'VERB')) ?? stem;
}

export function singular(word: string): string {
  if (!/..[^su]s$|^[a-z][^su]s$/.test(word)) return word;
  const guesses = [word.slice(0, -1), word.replace(/ies$/, 'y'), word.replace(/es$/, '')];
  if (/(?:ss|sh|ch|x)es$/.test(word)) guesses.reverse();
  return guesses.find((guess) => guess !== word && isKnown(guess)) ?? word.slice(0, -1);
}

export function isPlural(word = ''): boolean {
  return oneOf(word, 'people children men women') || (/[^sui]s$/.test(word) && isKnown(singular(word)));
}

/** The third person singular of a verb. */
export function thirdPerson(base: string): string {
  if (base === 'am' || base === 'are') return 'is';
  if (base === 'have') return 'has';
  if (/(?:[sxzo]|[cs]h)$/.test(base)) return `${base}es`;
  return /[^aeiou]y$/.test(base) ? `${base.slice(0, -1)}ies` : `${base}s`;
}

/** In order of precedence: a literal, a quotation, a word or number, a punctuation mark, and an arithmetic sign. */
const PIECE = new RegExp(
  [
    /(?<code>`[^`\n]{1,300}`|\[redacted\]|[\w.]{0,60}<\/?[A-Za-z][^<>\n]{0,80}>+|https?:\/\/[^\s<>"]*[^\s<>".,;:!?)])/,
    /(?<quote>["“][^"“”]{1,800}["”]|(?<![\p{L}\d])['‘](?=\p{L})(?:[^'‘’\n]|['’](?=\p{L})){1,300}['’](?![\p{L}\d]))/u,
    /(?<chunk>(?:[$£€¥#@~+]|--?(?=[a-z])|(?<=^|[\s(])-(?=\d)|\.{0,2}\/|\*?\.(?=[a-z])){0,8}[\p{L}\d_](?:[\p{L}\p{M}\d_%+#/\\]|(?!(?<=\p{L})[:.]?\*\*)[-.:@=&*'’~]{1,2}(?<!\.\.|--)(?=[\p{L}\d_/*.])(?!\.\.|\.(?:\s|$))|,(?=\d{3}\b)|`(?=(?:[mstd]|re|ve|ll)\b))*(?:(?<=s)['’](?= \p{L}))?)/u,
    /(?<mark>\.{2,}|[!?]+|[-–—]+>?|[.,;:()…&=%$£€])/,
    /(?<sign>(?:[<>]=?|[≤≥±×]|(?<= )[+/|^])(?= ?[\d$£€.]| \w)|(?<=\d )\*(?= \d))/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gu',
);

const CLITICS: Record<string, string> = { m: 'am', re: 'are', ve: 'have', ll: 'will', d: 'would', s: "'s" };

const CONTRACTION_IN_NAME = /(?:Let['’]s|\p{Lu}\p{Ll}+n['’]t) \p{Lu}\p{Ll}/uy;

const OPENS_PERIOD = /^(?:in|for|over|during|from|of|these|my|our|\W+)$/;

/** A placeholder for an unknown `said`. Finding where the time phrases are doesn't need the real date. */
const PLACEHOLDER_DATE = '2000-06-15';

/** Expands a contraction or an abbreviation into words: "I'm" becomes "I" and "am". */
function expand(chunk: string): string[] {
  const plain = chunk.replace(/[’`]/g, "'");
  const dropsG = /^[a-z]{2,}in$/.test(plain) && !isKnown(plain) && isKnown(`${plain}g`);
  if (dropsG) return [`${plain}g`];
  const isAcronym = /^[A-Z]{1,3}$/.test(plain) && plain !== 'IM';
  const expanded = isAcronym ? undefined : SPELLINGS.get(plain.toLowerCase());
  if (expanded) return expanded.split(' ');
  const [, negated] = /^(\p{L}+)n't$/iu.exec(plain) ?? [];
  if (negated) return [negated, 'not'];
  const [, host, clitic] = /^(.+)'(m|re|ve|ll|d|s|)$/i.exec(plain) ?? [];
  return host ? [host, CLITICS[clitic?.toLowerCase() || 's'] ?? ''] : [chunk];
}

/** Splits text into tokens. A literal or a time phrase is one token. Words are tagged NOUN until `tag` is called. */
export function tokenize(text: string, { said }: { said?: string } = {}): Token[] {
  const datesByStart = (lean: Lean): Map<number, DateMention> =>
    new Map(findDates(text, said ?? PLACEHOLDER_DATE, lean).map((date) => [date.start, date]));
  const [behind, ahead] = [datesByStart('past'), datesByStart('future')];
  const pieces = new RegExp(PIECE);
  const tokens: Token[] = [];

  for (let match = pieces.exec(text); match; match = pieces.exec(text)) {
    const start = match.index;
    const add = (written: string, tag: Tag, dates?: Token['dates']): void => {
      tokens.push({ text: written, word: written.toLowerCase(), tag, dates, start, end: pieces.lastIndex });
    };
    const chunk = match.groups?.chunk;
    const date = ahead.get(start) ?? behind.get(start);

    if (
      date &&
      date.end >= pieces.lastIndex &&
      !opensWithVerbLast(text.slice(start, date.end), tokens.at(-1))
    ) {
      pieces.lastIndex = date.end;
      const isKnownDate = said !== undefined || !date.relative;
      const dates = isKnownDate ? { past: behind.get(start), future: date } : undefined;
      add(text.slice(start, date.end), 'DATE', dates);
    } else if (chunk === undefined) {
      add(match[0], tagOfPiece(match.groups ?? {}));
    } else if (text[pieces.lastIndex] === '.' && isAbbreviation(chunk, tokens.at(-1))) {
      pieces.lastIndex++;
      add(`${chunk}.`, 'NOUN');
    } else if (isInName(text, match.index, tokens.at(-1))) {
      add(chunk, 'NAME');
    } else {
      for (const word of expand(chunk)) add(word, 'NOUN');
    }
  }
  return tokens;
}

/** Whether a contraction opens a name in mid-sentence, as in "a ticket for Don't Look Up", and so must stay as it is. */
function isInName(text: string, start: number, previous: Token | undefined): boolean {
  CONTRACTION_IN_NAME.lastIndex = start;
  return previous !== undefined && previous.tag !== 'PUNCT' && CONTRACTION_IN_NAME.test(text);
}

function tagOfPiece({ code, quote, sign }: Record<string, string | undefined>): Tag {
  if (code) return 'CODE';
  if (quote) return 'QUOTE';
  return sign ? 'PREP' : 'PUNCT';
}

/** Whether "last" is a verb and not the start of a time phrase, as in "tokens last 30 days". */
function opensWithVerbLast(phrase: string, previous: Token | undefined): boolean {
  return /^last \w+ \w+s$/.test(phrase) && previous !== undefined && !OPENS_PERIOD.test(previous.word);
}

function isAbbreviation(chunk: string, previous: Token | undefined): boolean {
  if (chunk === 'ms') return false;
  const isInitial = /^[A-HJ-Z]$/.test(chunk) && /^[A-Z][a-z.]/.test(previous?.text ?? '');
  return isInitial || ABBREVIATIONS.has(chunk.toLowerCase());
}

/** Whether the token is a noun for someone's relative, acquaintance or pet. */
export function isCompanion(token: Token | undefined): boolean {
  if (!token || !is(token, 'NOUN', 'ADJ')) return false;
  const noun = singular(token.word);
  return RELATIONS.has(noun) || PETS.has(noun);
}

export function isTitle(token: Token | undefined): boolean {
  return token !== undefined && TITLES.has(token.word.replace(/\.$/, ''));
}

/** Removes the final full stop or exclamation mark, so that the text can be joined to another. */
export function withoutStop(text: string): string {
  return text.trim().replace(/(?<![.!])[.!]+$/, '');
}
