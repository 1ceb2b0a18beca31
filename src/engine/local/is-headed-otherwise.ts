import { FIRST_PERSON } from '../../english/grammar.js';
import { is, isIn, type Token, tokenize } from '../../english/tokens.js';
import { UNNAMED_USER } from '../../memory/vocabulary.js';
import type { Turn } from '../operations.js';

/**
 * Whether a message is a note under a heading that is neither a date nor about its writer. There, words
 * without a subject ("moved to Oslo") are about whatever the heading names.
 */
export function isHeadedOtherwise({ text, speaker, origin }: Turn): boolean {
  const [, heading] = (origin === 'import' && /^#+ (.+)/.exec(text)) || [];
  if (heading === undefined) return false;
  const tokens = tokenize(heading);
  const isWriter = (token: Token): boolean =>
    isIn(token, FIRST_PERSON) || token.word === UNNAMED_USER || token.word === speaker.toLowerCase();
  return !tokens.some(isWriter) && !is(tokens.at(-1), 'DATE');
}
