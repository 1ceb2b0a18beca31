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

/** A longer term is a name in code, with too many vowels to try. */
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
