import type { Clause } from '../../../../english/clause.js';
import { parseClause } from '../../../../english/parsing/parse-clause.js';
import { tag } from '../../../../english/tag.js';
import { is, supplied, type Token } from '../../../../english/token.js';
import { tokenize } from '../../../../english/tokenize.js';

/** Builds a clause from the speaker's tokens and from words that they left unsaid. */
export function compose(...parts: (string | Token[])[]): Clause {
  return parseClause(
    parts.flatMap((part) =>
      typeof part === 'string'
        ? tag(tokenize(part)).map(({ text, tag }) => supplied(text, tag))
        : part.map((token, index) => (index === 0 ? { ...token, glued: is(token, 'OF', 'PUNCT') } : token)),
    ),
  );
}
