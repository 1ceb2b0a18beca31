import { baseOf } from '../inflect.js';
import { canBe, isKnown } from '../lexicon.js';
import { is, isIn, says, type Tag, type Token } from '../token.js';
import { SMALL_TALK } from '../vocabulary/discourse.js';
import { CLOSED_CLASSES, NUMBER_WORDS } from '../vocabulary/grammar.js';
import { MEN, PETS, RELATIONS, WOMEN, WORK } from '../vocabulary/nouns.js';
import { HUMAN_VERBS } from '../vocabulary/verbs.js';
import { isTitle } from '../word-classes.js';

const NUMERAL = /^[$£€¥#~+-]?\d[\d,.:/-]*(?:-?[a-z%]{1,7}|\+)?$/;
const NOT_A_WORD = /[^\p{L}\p{M}'’-]|^-/u;

/** Inside a sentence, these are not the grammar words that they spell. */
const NAMES_LIKE_GRAMMAR = /^(?:US|IT|Will|May)$/;

/** The tag that a token's spelling settles, if it does. */
export function tagBySpelling(token: Token, index: number, tokens: Token[]): Tag | undefined {
  const { text, word } = token;
  const [previous, next] = [tokens[index - 1], tokens[index + 1]];
  if (token.tag !== 'NOUN') return word === '&' ? 'CONJ' : token.tag;
  if (word === "'s") return 'OF';
  if (NUMERAL.test(word) || (NUMBER_WORDS.has(word.split('-')[0] ?? '') && word !== 'one')) return 'NUM';
  if (isTitle(token) && next && !is(next, 'PUNCT')) return 'NAME';
  if (NOT_A_WORD.test(word.replace(/\.$/, ''))) return 'CODE';

  const opens = !previous || (is(previous, 'PUNCT') && !says(previous, ', ('));
  const closed = CLOSED_CLASSES.get(word);
  if (closed) return !opens && NAMES_LIKE_GRAMMAR.test(text) ? 'NAME' : closed;
  return text !== word && isName(token, opens, tokens.slice(index + 1, index + 6)) ? 'NAME' : undefined;
}

/** Whether a word has its capital as a name, and not for opening a sentence, for emphasis or as jargon. */
function isName(token: Token, opens: boolean, following: Token[]): boolean {
  const { text, word } = token;
  const isShouted = text === text.toUpperCase() && text.length > 1;
  if (RELATIONS.has(word) || (isShouted && WORK.has(word)) || word === 'prs') return false;
  if (!word.split('-').every(isKnown)) {
    const isInflected = /(?:ing|ed|ly)$/.test(word) && !isKnown(text) && isKnown(baseOf(word));
    return !(opens && isInflected);
  }
  if (isShouted) return text.length <= 3 && !canBe(word, 'VERB') && word !== 'ok';
  if (!opens) return true;
  const mayNamePerson = !WORK.has(word) && !SMALL_TALK.has(word) && !/(?:ly|ing)$/.test(word);
  return (mayNamePerson && actsAsPerson(token, following)) || startsLongerName(token, following[0]);
}

/** "Rose is my aunt", "Rose and I", "Rose's birthday", "Rose lives". */
function actsAsPerson(token: Token, [next, after, ...others]: Token[]): boolean {
  if (says(next, 'is')) return says(after, 'my our') && others.some((word) => isIn(word, RELATIONS));
  if (says(next, 'and')) return says(after, 'i');
  if (says(next, "'s"))
    return !isIn(token, PETS) && (isIn(after, WOMEN) || isIn(after, MEN) || says(after, 'birthday job'));
  return isIn(next, HUMAN_VERBS);
}

function startsLongerName({ word }: Token, next: Token | undefined): boolean {
  const isCapitalized = next?.tag === 'NOUN' && /^\p{Lu}\p{Ll}/u.test(next.text);
  return isCapitalized && canBe(word, 'NOUN') && !canBe(word, 'VERB');
}
