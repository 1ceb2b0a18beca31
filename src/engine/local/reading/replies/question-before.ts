import { nounPhraseAt } from '../../../../english/noun-phrase.js';
import { sentences } from '../../../../english/sentences.js';
import { tag } from '../../../../english/tag.js';
import {
  is,
  oneOf,
  says,
  supplied,
  type Token,
  takeUntil,
  trimPunctuation,
  until,
} from '../../../../english/token.js';
import { tokenize } from '../../../../english/tokenize.js';
import type { Turn } from '../../../operations.js';

/** How much of the end of another's turn is searched for its question. */
const QUESTION_WINDOW = 400;

/** The last question of the turn before, if another asked it. */
export function questionBefore(turns: Turn[], index: number): Token[] | undefined {
  const turn = turns[index - 1];
  if (!turn || turn.speaker === turns[index]?.speaker || oneOf(turn.origin, 'tool instruction'))
    return undefined;
  const offset = Math.max(0, turn.text.length - QUESTION_WINDOW);
  if (!turn.text.includes('?', offset)) return undefined;
  const all = sentences(tokenize(turn.text.slice(offset), { turn: index - 1, offset }));
  const asked = all.findLast((sentence) => sentence.at(-1)?.word.includes('?'));
  if (!asked) return undefined;

  const tokens = tag(asked);
  // "Any allergies?" is "do you have any allergies?".
  if (says(tokens[0], 'any'))
    return [
      supplied('do', 'AUX'),
      supplied('you', 'PRON'),
      supplied('have', 'VERB'),
      ...nounPhraseAt(tokens),
    ];
  const start = until(
    tokens,
    (token, at) => is(token, 'WH', 'AUX') && (at === 0 || is(tokens[at - 1], 'PUNCT', 'CONJ', 'ADV')),
  );
  return trimPunctuation(takeUntil(tokens, (token) => says(token, ', ( - — so'), start));
}
