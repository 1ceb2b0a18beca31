import { stem } from '../../../storage/search/stem.js';
import { baseOf, singular } from '../english/inflect.js';
import { canBe } from '../english/lexicon.js';
import { is, OWNER, says, type Token } from '../english/token.js';
import { LIGHT_VERBS, LIGHT_WORDS, SYNONYMS } from '../vocabulary/concepts.js';
import { NUMBER_WORDS } from '../vocabulary/grammar.js';
import { ACTIVITIES } from '../vocabulary/verbs.js';

/** The form in which a word is compared, shared with its inflections and synonyms. */
export function conceptOf(word: string): string {
  return stem(SYNONYMS.get(word) ?? SYNONYMS.get(singular(word)) ?? SYNONYMS.get(baseOf(word)) ?? word);
}

export function conceptsOf(words: Iterable<string>): string[] {
  return [...words].flatMap((phrase) => phrase.split(' ').map(conceptOf));
}

/** "$1,640" is "$" and "1640"; "50mg" is "50" and "mg"; "12k" is "12000". */
export function numberParts(word: string): string[] {
  const [tens = '', ones = ''] = word.split('-');
  const spelled = NUMBER_WORDS.get(tens);
  if (spelled !== undefined) {
    const added = NUMBER_WORDS.get(ones);
    return [`${spelled + (added ?? 0)}`, ...(added === undefined ? word.split('-').slice(1) : [])];
  }
  const plain = word.replace(/,(?=\d{3})/g, '').replace(/(?<=\d)(?:st|nd|rd|th)$|[:.]00(?=$|[ap]m)/, '');
  return (
    plain
      .replace(/([\d.]+)k$/, (_, number) => `${Number(number) * 1000}`)
      .match(/\d[\d.:/-]*\d|\d|[a-z]+|[$£€¥%]/g) ?? []
  );
}

function isLight({ word, tag }: Token): boolean {
  return tag === 'VERB' ? LIGHT_VERBS.has(baseOf(word)) : LIGHT_WORDS.has(singular(word));
}

function termsOfToken(token: Token): string[] {
  const { word, text, dates } = token;
  if (word === OWNER) return [];
  if (is(token, 'DATE')) {
    if (/^[a-z]+day$/.test(word) || !dates?.future) return [word];
    const { first, precision, relative } = dates.future;
    return [first.slice(relative ? 5 : 0, { year: 4, month: 7, week: 10, day: 10 }[precision]) || word];
  }
  if (is(token, 'NUM')) return numberParts(word).map(conceptOf);
  if (is(token, 'CODE', 'QUOTE')) return [conceptOf(word.replace(/^[`"“'‘]|[`"”'’]$/g, ''))];
  if (is(token, 'NAME'))
    return /^(?:dr|mr|mrs|ms|prof)\.?$/.test(word)
      ? []
      : word === 'project'
        ? []
        : [text === 'Go' ? 'golang' : conceptOf(word)];
  if (says(token, 'without before after < > <= >= ≤ ≥')) return [word];
  if (is(token, 'ADV', 'AUX', 'PREP')) return SYNONYMS.has(word) ? [conceptOf(word)] : [];
  if (!is(token, 'NOUN', 'VERB', 'ADJ')) return [];
  const parts = SYNONYMS.has(word) ? [word] : word.split('-');
  return parts
    .filter((part) => !isLight({ ...token, word: part }))
    .map((part) =>
      conceptOf(
        is(token, 'VERB') && !SYNONYMS.has(part) && canBe(baseOf(part), 'VERB') ? baseOf(part) : part,
      ),
    );
}

/** What the tokens say, apart from how they say it. */
export function termsOf(tokens: Token[]): string[] {
  // Alone, a light verb is all that is said: "runs every morning", "loves running".
  const said = tokens
    .map((token, index) =>
      is(token, 'VERB') &&
      ACTIVITIES.has(baseOf(token.word)) &&
      (!tokens[index + 1] || says(tokens[index + 1], 'every most anymore'))
        ? { ...token, word: baseOf(token.word), tag: 'NOUN' as const }
        : token,
    )
    .filter(
      (token, index) =>
        !(says(tokens[index - 1], 'these') && says(token, 'days')) &&
        !(says(token, 'forward') && says(tokens[index - 1], 'going')) &&
        !says(token, 'moment') &&
        !(says(token, 'trade profession') && says(tokens[index - 1], 'by')) &&
        !(says(token, 'service app module') && is(tokens[index - 1], 'NAME') && index < 3) &&
        !(says(tokens[index - 1], 'last next this') && says(token, 'sprint term semester quarter')),
    );
  return [...new Set(said.flatMap(termsOfToken))];
}

export function within(some: readonly string[], all: readonly string[]): boolean {
  return some.every((term) => all.includes(term));
}

export function same(a: readonly string[], b: readonly string[]): boolean {
  return within(a, b) && within(b, a);
}

/** One says all that the other does. */
export function nested(a: readonly string[], b: readonly string[]): boolean {
  return within(a, b) || within(b, a);
}

export function without(terms: readonly string[], removed: readonly string[]): string[] {
  return terms.filter((term) => !removed.includes(term));
}
