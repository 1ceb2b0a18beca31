import { hasForm } from '../inflect.js';
import { canBe } from '../lexicon.js';
import { anySays, is, isIn, reworded, says, type Token } from '../token.js';
import { CLOSED_CLASSES } from '../vocabulary/grammar.js';

/** Joins words that chat writes apart, and restores the apostrophes whose lack spells another word. */
export function respell(tokens: Token[]): Token[] {
  return tokens.flatMap((token, index) => {
    if (joinedWithNext(tokens, index)) return [];
    const joined = joinedWithNext(tokens, index - 1);
    if (joined) return [reworded(token, joined)];
    const spelledOut = contractionAt(tokens, index)?.split(' ');
    return spelledOut?.map((word) => reworded(token, word)) ?? [token];
  });
}

function joinedWithNext(tokens: Token[], index: number): string | undefined {
  const [token, next, after] = [tokens[index], tokens[index + 1], tokens[index + 2]];
  if (says(token, 'left right') && says(next, 'handed')) return `${token?.word}-handed`;
  if (!says(token, 'any') || !says(next, 'more')) return undefined;
  const endsPhrase = !after || is(after, 'PUNCT') || (isIn(after, CLOSED_CLASSES) && !says(after, 'of than'));
  return endsPhrase ? 'anymore' : undefined;
}

function contractionAt(tokens: Token[], index: number): string | undefined {
  const [previous, token, next] = [tokens[index - 1], tokens[index], tokens[index + 1]];
  if (!next || !says(token, 'its id ill lets were')) return undefined;
  const opensClause =
    !previous || is(previous, 'PUNCT') || says(previous, 'and but so because now actually ok btw fyi think');
  if (!opensClause) return undefined;

  const precedesVerb = canBe(next.word, 'VERB') && hasForm(next, 'base');
  const precedesSubject =
    /^[a-z]+$/.test(next.word) && anySays(tokens.slice(index + 2, index + 4), 'is are was');
  if (says(token, 'its') && !precedesSubject) return "it 's";
  if (says(token, 'id') && (precedesVerb || says(next, 'rather'))) return 'i would';
  if (says(token, 'ill') && precedesVerb) return 'i will';
  if (says(token, 'lets') && precedesVerb) return 'let us';
  return says(token, 'were') && hasForm(next, 'ing') ? 'we are' : undefined;
}
