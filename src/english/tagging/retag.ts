import { baseOf, hasForm, mayBeParticiple } from '../inflect.js';
import { canBe } from '../lexicon.js';
import { anyIs, is, isIn, says, type Tag, type Token, wordBefore } from '../token.js';
import { CLOSED_CLASSES, MODALS } from '../vocabulary/grammar.js';
import { BRANCHES, WORK } from '../vocabulary/nouns.js';
import { HUMAN_VERBS } from '../vocabulary/verbs.js';

/** A token among its neighbours. */
interface Spot {
  token: Token;
  previous?: Token;
  next?: Token;
  tokens: Token[];
  index: number;
}

/** Mends the mistakes that a tagger trained on edited prose makes on chat. */
export function retag(tokens: Token[], index: number): Tag | undefined {
  const token = tokens[index] as Token;
  const spot = { token, previous: tokens[index - 1], next: tokens[index + 1], tokens, index };
  const fixed = retagGrammarWord(spot);
  if (fixed || isIn(token, CLOSED_CLASSES)) return fixed;
  if (opensAsVerb(spot)) return 'VERB';
  if (opensAsPreposition(spot)) return 'PREP';
  const jargon = retagJargon(spot);
  if (jargon) return jargon;
  if (is(token, 'NOUN', 'VERB', 'ADJ', 'PREP') && standsAsVerb(spot)) return 'VERB';
  return is(token, 'VERB') ? retagFalseVerb(spot) : undefined;
}

function retagGrammarWord({ token, previous, next }: Spot): Tag | undefined {
  if (says(token, 'back') && !is(previous, 'DET', 'POSS', 'ADJ')) return 'ADV';
  if (says(token, 'longer') && says(previous, 'no')) return 'ADV';
  if (says(token, 'no') && says(next, 'longer')) return 'NOT';
  if (says(token, 'her') && !is(next, 'NOUN', 'ADJ', 'NAME', 'NUM', 'VERB')) return 'PRON';
  if (is(token, 'AUX') && isIn(token, MODALS) && (is(previous, 'POSS') || says(previous, 'a the')))
    return 'NOUN';
  if (!says(token, 'one') || is(previous, 'DET', 'ADJ', 'POSS')) return undefined;
  return is(next, 'NOUN') && !says(next, 'thing day time sec second') ? 'NUM' : undefined;
}

/** "Lives in Leeds." */
function opensAsVerb({ token, next, tokens, index }: Spot): boolean {
  const isHuman = index === 0 && isIn(token, HUMAN_VERBS) && !WORK.has(baseOf(token.word));
  return isHuman && is(next, 'PREP', 'DET') && !anyIs(tokens, 'AUX');
}

/** "Starting in May I work at Acme." */
function opensAsPreposition({ token, tokens, index }: Spot): boolean {
  if (index > 0 || !says(token, 'starting beginning')) return false;
  const date = is(tokens[1], 'PREP') ? 2 : 1;
  return is(tokens[date], 'DATE') && anyIs(tokens.slice(date), 'PRON', 'POSS', 'DET');
}

/** Words that the tagger doesn't know, or knows in another sense: "frontend", "to main", "staging". */
function retagJargon({ token, previous, next }: Spot): Tag | undefined {
  const mayBeAdverb = !isIn(token, WORK) && (canBe(token.word, 'ADV') || token.word.endsWith('ly'));
  if (is(token, 'ADV') && !mayBeAdverb) return 'NOUN';
  const endsPhrase = !is(next, 'NOUN', 'ADJ', 'DET', 'POSS', 'PRON');
  if (isIn(token, BRANCHES) && is(previous, 'PREP') && endsPhrase) return 'CODE';
  return token.word.endsWith('ing') && isIn(token, WORK) && !is(previous, 'AUX') ? 'NOUN' : undefined;
}

/** It follows a subject or an auxiliary, where only a verb can stand. */
function standsAsVerb({ token, previous, tokens, index }: Spot): boolean {
  const before = wordBefore(tokens, index);
  const mayBeVerb = (): boolean => canBe(baseOf(token.word), 'VERB');
  const isVerbsPlace =
    says(before, 'i we they he she') ||
    isIn(before, MODALS) ||
    (says(before, 'do does did') && is(previous, 'NOT', 'ADV')) ||
    (index === 1 && says(previous, 'never always') && hasForm(token, 'base'));
  return isVerbsPlace && (is(token, 'NOUN') || mayBeVerb());
}

/** A word tagged as a verb, where none can stand. */
function retagFalseVerb(spot: Spot): Tag | undefined {
  const { token, previous, next } = spot;
  if (hasForm(token, 'third') && says(previous, 'do')) return 'NOUN';
  if (hasForm(token, 'base') && canBe(token.word, 'NOUN') && standsAsNoun(spot)) return 'NOUN';
  if (is(previous, 'POSS', 'OF') || says(previous, 'a an the every'))
    return hasForm(token, 'past', 'participle') ? 'ADJ' : 'NOUN';
  if (is(previous, 'PREP') && !says(previous, 'to') && hasForm(token, 'base', 'third')) return 'NOUN';
  const isSubject = says(next, 'is are was were has') && !hasForm(token, 'past');
  return isSubject && (hasForm(token, 'third') || canBe(token.word, 'NOUN')) ? 'NOUN' : undefined;
}

/** "to floor 7", "the Friday deploy freeze", "is search" */
function standsAsNoun({ token, previous, next, tokens, index }: Spot): boolean {
  if (says(previous, 'to'))
    return /^\d+$/.test(next?.word ?? '') && !is(tokens[index + 2], 'NOUN', 'ADJ', 'NAME', 'PREP');
  if (is(previous, 'DATE')) return says(tokens[index - 2], 'the');
  return says(previous, 'is are was') && !mayBeParticiple(token);
}
