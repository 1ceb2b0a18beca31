import { stem } from './stem.js';
import { STOP_WORDS } from './stop-words.js';

export interface Word {
  /** The folded stem, under which the word is indexed. */
  term: string;
  /** A function word, which says nothing about a topic. */
  stop: boolean;
}

const IDEOGRAPHIC = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}ー`;
const UNSPACED = String.raw`\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const LETTERS = String.raw`(?:(?![${IDEOGRAPHIC}${UNSPACED}])[\p{L}\p{N}\p{M}]){1,64}`;

/** Letters may be joined, as in `don't` and `src/app.ts`, or end as `C++` and `C#` do. */
const TOKEN = new RegExp(
  String.raw`([${IDEOGRAPHIC}]+)|([${UNSPACED}]{1,1000})|\p{Extended_Pictographic}|` +
    String.raw`${LETTERS}(?:['./_@-]${LETTERS}){0,16}(?:(?:\+\+|#)(?![\p{L}\p{N}]))?`,
  'gu',
);

const STARTS_IDEOGRAPHIC = new RegExp(`^[${IDEOGRAPHIC}]`, 'u');
const CLITIC = /'(?:s|m|re|ve|ll|d)$/;
const CAMEL_HUMP = /(?<=\p{Ll}{2})(?=\p{Lu})/u;

/** Accents and vowel points that writers often leave out. Marks that spell vowels in other scripts stay. */
const OPTIONAL_MARKS = /[\u0300-\u036f]|[\u0591-\u05c7]|[\u064b-\u065f]|[\ufe00-\ufe0f]|\u0640/g;
const PLAIN_LETTERS: Record<string, string> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ı: 'i',
  ς: 'σ',
};

/** Stemming is most of the cost of indexing, and a few thousand words are most of any text. */
const CACHED_TOKENS = 50_000;
/** A longer token seldom comes again, and would make the count say little about the cache's size. */
const LONGEST_CACHED = 32;
const cache = new Map<string, Word[]>();

let segmenter: Intl.Segmenter | undefined;

/** Splits text of any script into searchable words. Nothing in it is syntax. */
export function wordsOf(text: string): Word[] {
  const words: Word[] = [];
  const normal = text.normalize('NFKC').replaceAll('’', "'");
  for (const [token, ideographic, unspaced] of normal.matchAll(TOKEN)) {
    if (ideographic) addCharactersAndPairs(words, ideographic);
    else if (unspaced) words.push(...dictionaryWords(unspaced));
    else words.push(...(cache.get(token) ?? remember(token)));
  }
  return words;
}

/** The terms that say what a text is about. */
export function topicTerms(text: string): string[] {
  return wordsOf(text).flatMap(({ term, stop }) => (stop ? [] : [term]));
}

/** Terms for each two topic terms that follow one another, which is how a phrase is found. */
export function pairTerms(terms: string[]): string[] {
  const spaced = terms.filter((term) => !STARTS_IDEOGRAPHIC.test(term));
  return spaced.slice(1).map((term, index) => `${spaced[index]} ${term}`);
}

/** Drops the cached words, some of which may have come from erased text. */
export function forgetWords(): void {
  cache.clear();
}

function remember(token: string): Word[] {
  if (token.length > LONGEST_CACHED) return spacedWords(token);
  if (cache.size >= CACHED_TOKENS) cache.clear();
  // A copy, because a slice would keep its whole message alive.
  const copy = structuredClone(token);
  const words = spacedWords(copy);
  cache.set(copy, words);
  return words;
}

/** A compound is found both whole and by its parts. */
function spacedWords(token: string): Word[] {
  const whole = fold(token).replace(CLITIC, '');
  if (whole === '') return [];
  if (STOP_WORDS.has(whole)) return [{ term: whole, stop: true }];
  const parts = token
    .replace(CLITIC, '')
    .split(/['./_@-]/)
    .flatMap((part) => part.split(CAMEL_HUMP))
    .map(fold);
  const word = { term: stem(whole.replaceAll('-', '')), stop: false };
  return parts.length > 1 ? [word, ...parts.flatMap(spacedWords)] : [word];
}

/** Without case or optional marks. */
export function fold(token: string): string {
  return token
    .toLowerCase()
    .normalize('NFD')
    .replace(OPTIONAL_MARKS, '')
    .replace(/[ßæœøłđıς]/g, (letter) => PLAIN_LETTERS[letter] ?? letter);
}

/** Pairs find words without a dictionary. A lone kana or Hangul syllable is mostly grammar. */
function addCharactersAndPairs(words: Word[], run: string): void {
  let previous = '';
  for (const character of run) {
    words.push({ term: character, stop: run.length > 1 && !/\p{sc=Han}/u.test(character) });
    if (previous) words.push({ term: previous + character, stop: false });
    previous = character;
  }
}

function dictionaryWords(run: string): Word[] {
  segmenter ??= new Intl.Segmenter('th', { granularity: 'word' });
  return Array.from(segmenter.segment(run), ({ segment }) => ({ term: segment, stop: false }));
}
