import type { Clause } from '../english/clause.js';
import { endOfNounPhrase, isCompanion, isNameLike } from '../english/noun-phrase.js';
import { is, says, type Token, until } from '../english/token.js';
import { HEALTH } from '../vocabulary/nouns.js';
import { compose } from './compose.js';

/** Facts that a question or a request takes for granted: "my wife Ottilie", "with my nut allergy". */
export function asidesOf(tokens: Token[]): Clause[] {
  return tokens.flatMap((token, index) => {
    if (!says(token, 'my our')) return [];
    const phrase = tokens.slice(index, endOfNounPhrase(tokens, index));
    const role = phrase.findLastIndex(isCompanion);
    const from =
      index + role + (says(tokens[index + role + 1], ',') && is(tokens[index + role + 2], 'NAME') ? 2 : 1);
    const name = tokens.slice(
      from,
      until(tokens, (word) => !isNameLike(word) || is(word, 'CODE'), from),
    );
    if (role > 0 && name.length > 0) return [compose(phrase.slice(0, role + 1), 'is called', name)];

    const condition = phrase.at(-1)?.word ?? '';
    if (
      !HEALTH.has(condition) ||
      phrase.some((word) => is(word, 'OF')) ||
      says(phrase.at(-1), 'medication surgery diagnosis')
    )
      return [];
    return [
      compose(
        /(?:allergy|intolerance|injury|chair|maker)$/.test(condition) ? 'I have a' : 'I have',
        phrase.slice(1),
      ),
    ];
  });
}
