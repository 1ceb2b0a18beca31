import { type Clause, finiteOf, tokensOf } from '../english/clause.js';
import { formOf } from '../english/inflect.js';
import { endOfNounPhrase, headOf } from '../english/noun-phrase.js';
import { is, isNominal, says, type Token, until } from '../english/token.js';
import { LASTING_THIS, ON_SCREEN } from '../vocabulary/nouns.js';

/** Leans on something that only the conversation shows: "that", "this error", a long quotation. */
function pointsAtScreen(tokens: Token[]): boolean {
  return tokens.some((token, index) => {
    const [previous, next] = [tokens[index - 1], tokens[index + 1]];
    if (is(token, 'QUOTE')) return token.text.split(' ').length > 8 || /\b(?:I|my)\b/.test(token.text);
    if (says(token, 'here there'))
      return is(previous, 'VERB') && !tokens.slice(index).some((later) => is(later, 'NOUN', 'NAME'));
    if (says(token, 'following above below former latter')) return says(previous, 'the');
    if (says(token, 'fan few'))
      return (
        says(previous, 'a big huge') && !says(next, 'of') && !isNominal(next) && !is(next, 'ADJ', 'DATE')
      );
    if (says(token, 'one ones')) return isBareOne(tokens, index);
    if (!says(token, 'this these those that')) return false;
    const startsClause = isNominal(previous) || is(next, 'PRON', 'DET', 'POSS', 'NAME');
    if (says(token, 'that') && startsClause && next) return false;
    const phrase = tokens.slice(index, endOfNounPhrase(tokens, index));
    const head = headOf(phrase);
    if (head === undefined) return !phrase.some(isNominal);
    if (says(token, 'that') && /^(?:day|time)$/.test(head)) return true;
    // "I've got this $500 job" introduces something, and "I made this painting" shows it.
    const introduces =
      index > 0 &&
      says(token, 'this') &&
      (says(previous, 'got have has') || phrase.some((word) => is(word, 'NAME', 'NUM')));
    return !LASTING_THIS.has(head) && (!introduces || ON_SCREEN.has(head));
  });
}

/** "The second one" and "is organizing one" don't say one what. */
function isBareOne(tokens: Token[], index: number): boolean {
  const isExplained = says(tokens[index + 1], 'of who that') && index > 0;
  const hasNoun = tokens.slice(1, index).some((token) => is(token, 'NOUN', 'NAME'));
  if (is(tokens[index], 'NUM') || isExplained || says(tokens[index + 1], 'day time')) return false;
  return (
    says(tokens[index - 1], 'first second third last other this') ||
    (!hasNoun && is(tokens[index - 1] ?? tokens[0], 'VERB', 'NOUN'))
  );
}

/** A second "is" with nothing to introduce it means that the first verb was misread. */
function hasStrayVerb({ verbs, rest }: Clause): boolean {
  const opening = until(
    rest,
    (token) =>
      is(token, 'SUB', 'WH', 'PRON', 'CONJ', 'PUNCT') ||
      says(token, 'that before after since until as like than so'),
  );
  const stray = rest.slice(0, opening).some((token) => says(token, 'is are was were has'));
  return stray && !says(verbs.at(-1), 'said says found means think thinks know knows sure');
}

/** Whether the parser's reading is a grammatical sentence. */
function isWellFormed(clause: Clause): boolean {
  const { subject, verbs, rest } = clause;
  const finite = finiteOf(clause);
  if (
    !finite ||
    hasStrayVerb(clause) ||
    is(rest.at(-1), 'POSS', 'SUB') ||
    says(rest.at(-1), 'a an the since until')
  )
    return false;
  if (subject.length === 0) return true;
  // In "we last talked", and after a misspelled "should", the real verb comes next.
  const main = verbs.at(-1) as Token;
  const precedesVerb =
    is(main, 'VERB') &&
    is(rest[0], 'VERB') &&
    formOf(main.word) === 'base' &&
    formOf(rest[0]?.word ?? '') !== 'ing';
  if (precedesVerb && !says(main, 'help go get feel stay keep like love prefer hate enjoy eat use buy drink'))
    return false;
  const isApposed =
    subject.filter((token) => is(token, 'PUNCT')).length % 2 === 0 ||
    subject.some((token) => is(token, 'CONJ'));
  const lacksHelper = says(verbs[0], 'not') || (verbs.length === 1 && formOf(finite.word) === 'ing');
  const isOneName = subject.length === 1 && is(subject[0], 'NAME') && !subject[0]?.word.endsWith('s');
  return (
    isApposed &&
    !lacksHelper &&
    !is(subject[0], 'PREP', 'WH') &&
    !subject.some((token) => is(token, 'SUB') || says(token, 'since where when')) &&
    !(isOneName && says(finite, 'are were am'))
  );
}

/** Whether a clause would make sense to someone who has not seen its conversation. */
export function isClear(clause: Clause): boolean {
  return isWellFormed(clause) && !pointsAtScreen(tokensOf(clause));
}
