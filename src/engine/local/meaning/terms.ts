import { baseOf, hasForm, singular } from '../../../english/inflect.js';
import { canBe } from '../../../english/lexicon.js';
import { is, isOwner, says, type Token } from '../../../english/token.js';
import {
  BOUNDING,
  LIGHT_VERBS,
  LIGHT_WORDS,
  SET_PHRASES,
  SYNONYMS,
  TURNING,
} from '../../../english/vocabulary/concepts.js';
import { NUMBER_WORDS } from '../../../english/vocabulary/grammar.js';
import { ACTIVITIES } from '../../../english/vocabulary/verbs.js';
import { isTitle } from '../../../english/word-classes.js';
import { stem } from '../../../storage/search/stem.js';

const ISO_LENGTHS = { year: 4, month: 7, week: 10, day: 10 };

/** The form in which a word is compared, shared with its inflections and synonyms. */
export function conceptOf(word: string): string {
  return stem(SYNONYMS.get(word) ?? SYNONYMS.get(singular(word)) ?? SYNONYMS.get(baseOf(word)) ?? word);
}

export function conceptsOf(listed: Iterable<string>): string[] {
  return [...listed].flatMap((phrase) => phrase.split(' ').map(conceptOf));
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
      .match(/(?:^-)?\d(?:[\d.:/-]*\d)?|[a-z]+|[$£€¥%]/g) ?? []
  );
}

/** What the tokens say, apart from how they say it. */
export function termsOf(tokens: Token[]): string[] {
  const terms = tokens.flatMap((token, index) => {
    if (isSetPhrase(tokens, index)) return [];
    const turn =
      TURNING.get(token.word) ?? (is(tokens[index + 1], 'NUM') ? BOUNDING.get(token.word) : undefined);
    if (turn) return [turn];
    return isBareActivity(tokens, index) ? [conceptOf(baseOf(token.word))] : termsOfToken(token);
  });
  return [...new Set(terms)];
}

export function hasTerms(token: Token): boolean {
  return termsOf([token]).length > 0;
}

/** The words that have terms, as they were written. */
export function keyWordsOf(tokens: Token[]): string {
  return tokens
    .filter(hasTerms)
    .map(({ text }) => text)
    .join(' ');
}

/** Whether a noun only completes a phrase that names nothing: "these days", "by trade", "the Ledger service". */
function isSetPhrase(tokens: Token[], index: number): boolean {
  const [previous, token] = [tokens[index - 1], tokens[index]];
  if (says(token, 'service app module')) return is(previous, 'NAME') && index < 3;
  return (
    says(token, 'moment') || (previous !== undefined && SET_PHRASES.has(`${previous.word} ${token?.word}`))
  );
}

/** Alone, a light verb is all that is said: "runs every morning", "loves running". */
function isBareActivity(tokens: Token[], index: number): boolean {
  const [previous, token, next] = [tokens[index - 1], tokens[index] as Token, tokens[index + 1]];
  if (!is(token, 'VERB') || !ACTIVITIES.has(baseOf(token.word))) return false;
  const isOuting = says(previous, 'go goes went') && hasForm(token, 'ing');
  return !next || isOuting || says(next, 'every most anymore');
}

function termsOfToken(token: Token): string[] {
  const { word, text } = token;
  if (isOwner(token)) return [];
  if (is(token, 'DATE')) return [termOfDate(token)];
  if (is(token, 'NUM')) return numberParts(word).map(conceptOf);
  if (is(token, 'CODE', 'QUOTE')) return [conceptOf(word.replace(/^[`"“'‘]|[`"”'’]$/g, ''))];
  if (is(token, 'NAME'))
    return isTitle(token) || word === 'project' ? [] : [text === 'Go' ? 'golang' : conceptOf(word)];

  if (is(token, 'ADV', 'AUX', 'PREP')) return SYNONYMS.has(word) ? [conceptOf(word)] : [];
  if (!is(token, 'NOUN', 'VERB', 'ADJ')) return [];

  const parts = SYNONYMS.has(word) ? [word] : word.split('-');
  if (!is(token, 'VERB')) return parts.filter((part) => !LIGHT_WORDS.has(singular(part))).map(conceptOf);
  return parts
    .filter((part) => !LIGHT_VERBS.has(baseOf(part)))
    .map((part) => conceptOf(!SYNONYMS.has(part) && canBe(baseOf(part), 'VERB') ? baseOf(part) : part));
}

/** As much of an ISO date as was said: a weekday stays a word, and "4 March" has no year. */
function termOfDate({ word, dates }: Token): string {
  if (/^[a-z]+day$/.test(word) || !dates?.future) return word;
  const { first, precision, relative } = dates.future;
  return first.slice(relative ? 'YYYY-'.length : 0, ISO_LENGTHS[precision]) || word;
}
