// @ts-expect-error The package has no types. It exports one function from a word to its stem.
import porter2 from 'wink-porter2-stemmer';
import { matchesOf } from '../../memory/text/matches.js';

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
/** Longer tokens are not cached. They seldom repeat, and leaving them out bounds the cache's bytes. */
const LONGEST_CACHED = 32;
const cache = new Map<string, Word[]>();

let segmenter: Intl.Segmenter | undefined;

/** Splits text of any script into searchable words. Nothing in it is syntax. */
export function wordsOf(text: string): Word[] {
  const words: Word[] = [];
  const normal = text.normalize('NFKC').replaceAll('’', "'");
  for (const [token, ideographic, unspaced] of matchesOf(normal, TOKEN)) {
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
  const spaced = terms.filter(isSpaced);
  return spaced.slice(1).map((term, index) => `${spaced[index]} ${term}`);
}

/** Whether a term is of a script that puts spaces between words. The others are indexed as pairs already. */
export function isSpaced(term: string): boolean {
  return !STARTS_IDEOGRAPHIC.test(term);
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
  if (!/\P{ASCII}/u.test(token)) return token.toLowerCase();
  return token
    .toLowerCase()
    .normalize('NFD')
    .replace(OPTIONAL_MARKS, '')
    .replace(/[ßæœøłđıς]/g, (letter) => PLAIN_LETTERS[letter] ?? letter);
}

/** Indexes characters and bigrams, which needs no dictionary. A single kana or Hangul syllable counts as a stop word. */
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

/** Forms that no suffix rule reaches, each after its base. Those that are also common nouns are left out. */
const IRREGULAR = `
become:became begin:began,begun break:broke,broken bring:brought build:built buy:bought catch:caught
choose:chose,chosen come:came draw:drew,drawn drink:drank,drunk drive:drove,driven eat:ate,eaten
fall:fell,fallen feed:fed feel:felt fight:fought find:found fly:flew,flown forget:forgot,forgotten
freeze:froze,frozen get:got,gotten give:gave,given go:went,gone,goes grow:grew,grown hang:hung hear:heard
hide:hid,hidden hold:held keep:kept know:knew,known lead:led learn:learnt lend:lent lose:lost make:made
mean:meant meet:met pay:paid ride:rode,ridden run:ran say:said see:saw,seen seek:sought sell:sold send:sent
sing:sang,sung sit:sat sleep:slept speak:spoke,spoken spend:spent stand:stood steal:stole,stolen
swim:swam,swum take:took,taken teach:taught tell:told think:thought throw:threw,thrown
understand:understood wake:woke,woken wear:wore,worn win:won write:wrote,written
child:children foot:feet man:men mouse:mice person:people tooth:teeth wife:wives woman:women`;

const BASES = new Map(
  IRREGULAR.trim()
    .split(/\s+/)
    .flatMap((line) => {
      const [base = '', ...forms] = line.split(/[:,]/);
      return forms.map((form) => [form, base] as const);
    }),
);

/** Case and number endings of Russian and its neighbours, after at least three letters. */
const CYRILLIC_ENDING = /(?<=.{3})(?:[аяыи]ми|[ое]го|[ое]му|[аяыи]х|[аяоеыи]м|[ое]в|[аеиоуыэюяьіє]{1,2})$/u;
const GREEK_ENDING = /(?<=.{3})[αεηιουω]{1,2}[σν]?$/u;
const ARABIC_ARTICLE = /^(?:[وبفك]?ال|لل)(?=.{2})/u;

/** Reduces a folded word to the form that it shares with its inflections. */
export function stem(word: string): string {
  if (/^[a-z]+$/.test(word)) return porter2(BASES.get(word) ?? word);
  if (/^\d+(?:st|nd|rd|th)$/.test(word)) return word.slice(0, -2);
  return word.replace(CYRILLIC_ENDING, '').replace(GREEK_ENDING, '').replace(ARABIC_ARTICLE, '');
}

const WORDS = `
a about above after again against all also am an and any are as at be because been before being below
between both but by can could did do does doing down during each either ever few for from further had has
have having he her here hers herself him himself his how i if in into is it its itself just me might more
most must my myself no nor not of off on once only or other our ours ourselves out over own same shall she
should so some such than that the their theirs them themselves then there these they this those through to
too under until up us very was we were what when where whether which while who whom whose why will with
would you your yours yourself yourselves
aren't can't cannot couldn't didn't doesn't don't hadn't hasn't haven't isn't shouldn't wasn't weren't won't
wouldn't`;

/** English function words. They are indexed, but searched only when a query has nothing else. */
export const STOP_WORDS: ReadonlySet<string> = new Set(WORDS.trim().split(/\s+/));

// Other spellings are looked up beside a query's term, and never folded into the index. So they are found in every
// stored index, and the spelling that was asked for can count for more.

/** Where a letter with an umlaut, a slash or a ring has lost it in the index, or was typed as two letters. */
const DIGRAPH = /(?<![aeiouq])(?:[aou]e|aa)(?=[a-z])/g;
const PLAIN_VOWEL = /(?<![aeiouq])[aou](?=[^aeiou])/g;

/** Letters that Arabic and Persian keyboards type differently, and the two scripts' digits. */
const ARABIC_LOOKALIKES = [
  ['ك', 'ک'],
  ['ي', 'ی', 'ى'],
  ['ة', 'ه'],
];
const DIGIT_ZEROS = [0x30, 0x660, 0x6f0];

/** Conjunctions, prepositions and the Hebrew article, which are written as part of the next word. */
const HEBREW_PREFIXES = 'ו ה ב ל מ ש כ וה וב ול ומ וש שה שב של מה כש'.split(' ');
const ARABIC_PREFIXES = 'و ب ل ف'.split(' ');

/** What is left of a word without its prefix has this many letters, as a root does. */
const SHORTEST_ROOT = 3;

/** A longer term gets no other spellings. It is usually an identifier, and would have too many. */
const LONGEST_WORD = 24;

/** The other terms under which the same word may be indexed. */
export function otherSpellings(term: string): string[] {
  if (term.length > LONGEST_WORD) return [];
  return [...new Set(spellingsOf(term))].filter((spelling) => spelling !== term);
}

function spellingsOf(term: string): string[] {
  if (/^[a-z]{4,}$/.test(term)) return latinSpellings(term);
  if (/^[\d٠-٩۰-۹]+$/.test(term)) return DIGIT_ZEROS.map((zero) => withDigitsFrom(zero, term));
  if (/^\p{sc=Hebrew}+$/u.test(term)) return withPrefixes(term, HEBREW_PREFIXES);
  if (/^\p{sc=Arabic}+$/u.test(term)) return withPrefixes(term, ARABIC_PREFIXES).flatMap(arabicSpellings);
  return [];
}

function latinSpellings(term: string): string[] {
  const lengthened = [...term.matchAll(PLAIN_VOWEL)].flatMap(({ 0: vowel, index }) =>
    (vowel === 'a' ? ['ae', 'aa'] : [`${vowel}e`]).map(
      (pair) => term.slice(0, index) + pair + term.slice(index + 1),
    ),
  );
  const shortened = term.replace(DIGRAPH, (pair) => pair.charAt(0));
  return [
    ...(shortened.length > SHORTEST_ROOT ? [shortened] : []),
    term.replace(PLAIN_VOWEL, '$&e'),
    ...lengthened,
  ];
}

function withDigitsFrom(zero: number, term: string): string {
  return term.replace(/./g, (digit) => String.fromCharCode(zero + (digit.charCodeAt(0) % 16)));
}

function withPrefixes(term: string, prefixes: string[]): string[] {
  const stripped = prefixes
    .filter((prefix) => term.startsWith(prefix))
    .map(({ length }) => term.slice(length));
  const roots = [term, ...stripped].filter(({ length }) => length >= SHORTEST_ROOT);
  return [term, ...roots.flatMap((root) => [root, ...prefixes.map((prefix) => prefix + root)])];
}

function arabicSpellings(term: string): string[] {
  const spellings = new Set([term]);
  for (const letters of ARABIC_LOOKALIKES) {
    const any = new RegExp(`[${letters.join('')}]`, 'g');
    for (const spelling of [...spellings])
      for (const letter of letters) spellings.add(spelling.replace(any, letter));
  }
  return [...spellings];
}
