import { type Clause, tokensOf } from '../../../../english/clause.js';
import { headOf, nounPhraseAt } from '../../../../english/noun-phrase.js';
import { anyIs, is, isNominal, oneOf, says, type Token } from '../../../../english/token.js';
import { LASTING_THIS, ON_SCREEN } from '../../../../english/vocabulary/nouns.js';
import { isWellFormed } from './is-well-formed.js';

/** A longer quotation is material to work on, and no name or phrase. */
const LONGEST_QUOTATION = 8;

/** Whether a clause would make sense to someone who has not seen its conversation. */
export function isClear(clause: Clause): boolean {
  const tokens = tokensOf(clause);
  return isWellFormed(clause) && !tokens.some((_, index) => pointsAtScreen(tokens, index));
}

/** Whether a word leans on something that only the conversation shows: "that", "this error", a long quotation. */
function pointsAtScreen(tokens: Token[], index: number): boolean {
  const [previous, token, next] = [tokens[index - 1], tokens[index] as Token, tokens[index + 1]];
  if (is(token, 'QUOTE'))
    return token.text.split(' ').length > LONGEST_QUOTATION || /\b(?:I|my)\b/.test(token.text);
  if (says(token, 'here there')) return is(previous, 'VERB') && !anyIs(tokens.slice(index), 'NOUN', 'NAME');
  if (says(token, 'following above below former latter')) return says(previous, 'the');
  // "A big fan" and "a few" don't say of what.
  if (says(token, 'fan few'))
    return says(previous, 'a big huge') && !says(next, 'of') && !isNominal(next) && !is(next, 'ADJ', 'DATE');
  if (says(token, 'one ones')) return isBareOne(tokens, index);
  return says(token, 'this these those that') && isPointing(tokens, index);
}

/** "The second one" and "is organizing one" don't say one what. */
function isBareOne(tokens: Token[], index: number): boolean {
  const [previous, next] = [tokens[index - 1], tokens[index + 1]];
  const isExplained = (previous !== undefined && says(next, 'of who that')) || says(next, 'day time');
  if (isExplained || is(tokens[index], 'NUM')) return false;
  if (says(previous, 'first second third last other this')) return true;
  return !anyIs(tokens.slice(1, index), 'NOUN', 'NAME') && is(previous ?? tokens[0], 'VERB', 'NOUN');
}

function isPointing(tokens: Token[], index: number): boolean {
  const [previous, token, next] = [tokens[index - 1], tokens[index], tokens[index + 1]];
  const startsClause = next !== undefined && (isNominal(previous) || is(next, 'PRON', 'DET', 'POSS', 'NAME'));
  if (says(token, 'that') && startsClause) return false;
  const phrase = nounPhraseAt(tokens, index);
  const head = headOf(phrase);
  if (!head) return !phrase.some(isNominal);
  if (LASTING_THIS.has(head)) return says(token, 'that') && oneOf(head, 'day time');
  // "I've got this $500 job" introduces something, and "I made this painting" shows it.
  const introduces =
    index > 0 && says(token, 'this') && (says(previous, 'got have has') || anyIs(phrase, 'NAME', 'NUM'));
  return !introduces || ON_SCREEN.has(head);
}
