import { isKnown, partsOfSpeech } from './lexicon.js';
import { respell } from './tagging/respell.js';
import { retag } from './tagging/retag.js';
import { tagBySpelling } from './tagging/tag-by-spelling.js';
import { verbOfEnding } from './tagging/verb-of-ending.js';
import type { Tag, Token } from './token.js';

const OPEN_CLASSES: Record<string, Tag> = {
  VERB: 'VERB',
  AUX: 'VERB',
  ADJ: 'ADJ',
  ADV: 'ADV',
  ADP: 'PREP',
  SCONJ: 'PREP',
};
const STAND_INS: Partial<Record<Tag, string>> = {
  NAME: 'John',
  CODE: 'John',
  QUOTE: 'John',
  NUM: 'two',
  DATE: 'Monday',
  PUNCT: ',',
};

/** Gives each token of a sentence its part of speech: by its spelling, else by the tagger, whose mistakes are then mended. */
export function tag(sentence: Token[]): Token[] {
  const spelled = respell(sentence);
  const settled = spelled.map(tagBySpelling);
  const guessed = partsOfSpeech(spelled.map((token, index) => standIn(token, settled[index])));
  const tokens = spelled.map((token, index) => ({
    ...token,
    tag: settled[index] ?? OPEN_CLASSES[guessed[index] ?? ''] ?? 'NOUN',
  }));
  // In order and in place, since each reading rests on those before it.
  for (const [index, token] of tokens.entries()) {
    const verb = token.tag === 'OF' && verbOfEnding(tokens, index);
    if (verb) Object.assign(token, { text: verb, word: verb, tag: 'AUX' });
    else token.tag = retag(tokens, index) ?? token.tag;
  }
  return tokens;
}

/** A known word that behaves as the token does. */
function standIn({ word }: Token, settled: Tag | undefined): string {
  if (word === 'i' && settled === 'PRON') return 'I';
  if (settled) return STAND_INS[settled] ?? (isKnown(word) ? word : 'and');
  if (word.includes('-')) return /(?:ed|ing|free|time|ly)$/.test(word) ? 'useful' : 'item';
  if (isKnown(word) && /^[a-z]+$/.test(word)) return word;
  if (/...ing$/.test(word)) return 'walking';
  return /...ed$/.test(word) ? 'walked' : 'item';
}
