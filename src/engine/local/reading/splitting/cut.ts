import { hasForm } from '../../../../english/inflect.js';
import { is, isNominal, says, type Token } from '../../../../english/token.js';

const SEPARATORS = ', ; : - -- – — ( ) and but because although though whereas plus btw lol';

/** Cuts a sentence at every place where a clause may start. */
export function cut(sentence: Token[]): Token[][] {
  const pieces: Token[][] = [[]];
  for (const [index, token] of sentence.entries()) {
    if (index > 0 && isBoundary(sentence, index)) pieces.push([]);
    pieces.at(-1)?.push(token);
  }
  return pieces;
}

function isBoundary(tokens: Token[], index: number): boolean {
  const [previous, token, next, after] = tokens.slice(index - 1, index + 3);
  if (says(token, 'so')) return !isDegree(next, after);
  if (says(token, '- –') && token?.glued && next?.glued) return false;
  if (says(token, 'since as'))
    return says(next, 'i we') && !hasForm(after, 'past') && !says(previous, 'long soon far much well');
  return says(token, SEPARATORS) || isUnmarkedBoundary(previous, token, next);
}

/** Whether the words after "so" make it one of degree: "so tired", "so far". */
function isDegree(next: Token | undefined, after: Token | undefined): boolean {
  if (says(next, 'that much many far')) return true;
  return is(next, 'ADJ', 'ADV') && !is(after, 'DET', 'POSS') && !says(next, 'just only always');
}

/** Chat often marks the place with nothing at all. */
function isUnmarkedBoundary(previous?: Token, token?: Token, next?: Token): boolean {
  const mayEndClause = isNominal(previous) || is(previous, 'DATE', 'ADJ') || says(previous, 'now anymore');
  if (!mayEndClause) return false;
  if (says(token, 'i we')) return is(previous, 'NAME', 'NUM') || says(previous, 'now anymore');
  if (says(token, 'maybe perhaps')) return is(next, 'DET', 'VERB');
  if (says(token, 'can could would')) return says(next, 'you i');
  if (says(token, 'any')) return says(next, 'tips ideas advice suggestions recommendations thoughts');
  if (says(token, 'what how')) return is(next, 'AUX');
  return says(token, 'please') && is(next, 'VERB');
}
