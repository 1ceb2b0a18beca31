import { canBe, isKnown } from './lexicon.js';
import { isIn, oneOf, says, type Token } from './token.js';
import { IRREGULAR_VERBS, UNCHANGING_VERBS } from './vocabulary/grammar.js';

export type VerbForm = 'base' | 'third' | 'past' | 'participle' | 'ing';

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
  // "hoped" is "hope" and "hopped" is "hop", but "singing" is not "singe".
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

/** The present tense that goes with "she". */
export function thirdPerson(base: string): string {
  if (base === 'am' || base === 'are') return 'is';
  if (base === 'have') return 'has';
  if (/(?:[sxzo]|[cs]h)$/.test(base)) return `${base}es`;
  return /[^aeiou]y$/.test(base) ? `${base.slice(0, -1)}ies` : `${base}s`;
}
