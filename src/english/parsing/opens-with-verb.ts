import { baseOf, hasForm, isPlural } from '../inflect.js';
import { canBe } from '../lexicon.js';
import { anyIs, anySays, is, isIn, pastAdverbs, says, type Token } from '../token.js';
import { SUBJECT_PRONOUNS } from '../vocabulary/grammar.js';
import { WORK } from '../vocabulary/nouns.js';
import { findFinite } from './find-finite.js';

/** Whether a clause has no subject, as a command or "moved to Leeds" has none. */
export function opensWithVerb(tokens: Token[], guess: boolean): boolean {
  const opening = pastAdverbs(tokens);
  const asSubject = tokens.map((token, index) =>
    index === opening && is(token, 'VERB') ? { ...token, tag: 'NOUN' as const } : token,
  );
  if (opensWithCompound(asSubject)) return false;
  const later = isIn(tokens[0], SUBJECT_PRONOUNS) ? findFinite(tokens, guess) : findFinite(asSubject, false);
  return readsAsVerb(tokens, opening, later < tokens.length && !isSubordinate(tokens.slice(0, later)));
}

/** Whether the verb that follows these words belongs to a clause of its own. */
function isSubordinate(before: Token[]): boolean {
  return (
    anyIs(before, 'SUB', 'WH', 'PRON') || anySays(before, 'before after that') || is(before.at(-1), 'CONJ')
  );
}

/** "Refresh tokens expire" is no command: a plural noun and its verb follow the first word. */
function opensWithCompound(tokens: Token[]): boolean {
  const [first, second] = tokens;
  if (!is(second, 'NOUN') || !isPlural(second?.word) || says(first, 'make let help keep have get use'))
    return false;
  const verb = findFinite(tokens, true);
  const isNear = verb === 2 || is(tokens[verb + 1], 'NUM');
  return verb < tokens.length - 1 && isNear && hasForm(tokens[verb], 'base');
}

function readsAsVerb(tokens: Token[], at: number, hasLaterVerb: boolean): boolean {
  const [word, next] = [tokens[at], tokens[at + 1]];
  if (is(word, 'AUX') || (is(word, 'VERB') && at === 1 && says(tokens[0], 'never always'))) return true;
  if (!word || !is(word, 'VERB', 'NOUN', 'ADJ') || !canBe(baseOf(word.word), 'VERB')) return false;
  const isJargon = says(word, 'prod') || (hasForm(word, 'ing') && is(word, 'NOUN') && isIn(word, WORK));
  if (isJargon) return false;
  if (hasForm(word, 'past', 'participle'))
    return !hasLaterVerb || is(next, 'DET', 'POSS', 'PREP', 'PRON', 'ADV');
  if (!hasForm(word, 'base'))
    return !hasLaterVerb && next !== undefined && (is(word, 'VERB') || hasForm(word, 'ing'));
  if (at > 0 || isSurelyCommand(word, next)) return true;
  const seemsVerb =
    is(word, 'VERB') || is(next, 'CODE', 'NAME', 'QUOTE', 'PREP') || says(word, 'love hate work');
  return !hasLaterVerb && seemsVerb;
}

function isSurelyCommand(word: Token, next: Token | undefined): boolean {
  if (is(next, 'DET', 'POSS', 'PRON', 'WH', 'SUB') || says(next, 'sure')) return true;
  if (says(word, 'use') && !says(next, 'of case cases')) return true;
  return !canBe(word.word, 'NOUN') && !canBe(word.word, 'ADJ');
}
