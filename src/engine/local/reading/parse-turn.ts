import { isForeign } from '../../../english/is-foreign.js';
import { isKnown } from '../../../english/lexicon.js';
import { proseOf } from '../../../english/prose.js';
import { capitalized, MAX_SENTENCE_TOKENS, sentences } from '../../../english/sentences.js';
import { tag } from '../../../english/tag.js';
import { is, render, says, type Token } from '../../../english/token.js';
import { tokenize } from '../../../english/tokenize.js';
import type { Turn } from '../../operations.js';
import { splitClauses } from './splitting/split-clauses.js';
import type { Utterance } from './splitting/utterance.js';

export interface Sentence {
  tokens: Token[];
  utterances: Utterance[];
}

export type Skipped = 'foreign' | 'long';

/** A longer message is a pasted document, of which only the start is read. */
export const MAX_SENTENCES = 1_000;

/** The English sentences that a turn's speaker says in their own voice. `present` are the speakers' names, in lower case. */
export function parseTurn(
  { text, at }: Turn,
  turn: number,
  present: ReadonlySet<string>,
): { parsed: Sentence[]; skipped: Skipped[] } {
  const parsed: Sentence[] = [];
  const skipped: Skipped[] = [];
  for (const { start, end } of proseOf(text)) {
    for (const untagged of sentences(tokenize(text.slice(start, end), { turn, offset: start, said: at }))) {
      if (parsed.length === MAX_SENTENCES) return { parsed, skipped: [...skipped, 'long'] };
      if (isForeign(render(untagged.slice(0, MAX_SENTENCE_TOKENS)))) skipped.push('foreign');
      else if (untagged.length <= MAX_SENTENCE_TOKENS) {
        const tokens = tag(withNames(untagged, present));
        parsed.push({ tokens, utterances: splitClauses(tokens) });
      }
    }
  }
  return { parsed, skipped };
}

/** Capitalizes the names of those present, and drops one that only addresses its bearer: "..., Nate!" */
function withNames(tokens: Token[], present: ReadonlySet<string>): Token[] {
  return tokens.flatMap((token, index) => {
    if (!present.has(token.word) && !isShortName(token, present)) return [token];
    if (isAddress(tokens[index - 1], tokens[index + 1])) return [];
    const isCommonWord = token.text === token.word && isKnown(token.word);
    return [isCommonWord ? token : { ...token, text: capitalized(token.text) }];
  });
}

/** "Mel" for Melanie. */
function isShortName({ text, word }: Token, present: ReadonlySet<string>): boolean {
  if (!/^\p{Lu}\p{Ll}{2,}$/u.test(text) || isKnown(word)) return false;
  const start = word.slice(0, 4).replace(/(.)\1$/, '$1');
  return [...present].some((name) => name.startsWith(start));
}

function isAddress(previous: Token | undefined, next: Token | undefined): boolean {
  if (!previous) return is(next, 'PUNCT');
  return says(previous, ', hey hi thanks wow') && (!next || is(next, 'PUNCT'));
}
