import { type Clause, finiteOf, tokensOf } from '../english/clause.js';
import { formOf } from '../english/inflect.js';
import { categorized, endOfNounPhrase, headOf, isCompanion, isNameLike } from '../english/noun-phrase.js';
import { is, says, supplied, type Token, until } from '../english/token.js';
import { HEALTH, OCCUPATIONS } from '../vocabulary/nouns.js';
import { compose } from './compose.js';
import type { Utterance } from './split-clauses.js';

/** Participles that describe the speaker: "based in Leeds" is "I am based", but "moved" is "I moved". */
const DESCRIBING = 'based located employed married engaged obsessed interested hooked';
const BEFALLING = 'born raised diagnosed promoted hired laid fired';

function withSubject({ clause, opening }: Utterance, previous: Clause | undefined): Clause | undefined {
  const finite = finiteOf(clause) as Token;
  const form = formOf(finite.word);
  if (says(finite, 'being')) {
    const trait = clause.rest.slice(
      0,
      until(clause.rest, (token) => is(token, 'AUX', 'VERB', 'PUNCT', 'PRON')),
    );
    return compose('I am', trait);
  }
  const joined = opening.some((word) => word === 'and' || word === 'but' || word === ',');
  const shared =
    previous &&
    (joined || form === 'third' || says(finite, 'is')) &&
    !says(previous.subject[0], 'it that this there');
  const subject = shared ? previous.subject : [supplied('I', 'PRON')];
  const isSpeaker = says(subject[0], 'i we');
  if (form === 'third' && isSpeaker) return undefined;

  let helper: string | undefined;
  if (form === 'ing' || (says(finite, DESCRIBING) && is(clause.rest[0], 'PREP')))
    helper = isSpeaker ? 'am' : 'is';
  else if (says(finite, BEFALLING) && !is(clause.rest[0], 'DET', 'POSS')) helper = 'was';
  else if (form === 'participle') helper = isSpeaker ? 'have' : 'has';
  const verbs = clause.verbs.map((token) => ({ ...token, text: token.word }));
  return { ...clause, subject, verbs: helper ? [supplied(helper, 'AUX'), ...verbs] : verbs };
}

function describesPerson(tokens: Token[]): boolean {
  const trait = categorized(tokens).some(({ category }) => category === 'diet');
  return (
    trait ||
    OCCUPATIONS.has(headOf(tokens) ?? '') ||
    tokens.some((token) => HEALTH.has(token.word) || isCompanion(token))
  );
}

function withVerb(written: Token[]): Clause | undefined {
  const tokens = written.map((token, index) =>
    index === 0 && !is(token, 'NAME', 'CODE') ? { ...token, text: token.word } : token,
  );
  const colon = until(tokens, (token) => says(token, ': ='));
  if (colon > 0 && colon <= 4 && colon === endOfNounPhrase(tokens) && colon < tokens.length - 1) {
    return compose(
      is(tokens[0], 'POSS', 'DET') ? '' : 'my',
      tokens.slice(0, colon),
      'is',
      tokens.slice(colon + 1),
    );
  }
  if (says(tokens[0], 'as') && says(tokens[1], 'a an')) return compose('I am', tokens.slice(1));
  if (says(tokens.at(-1), 'here') && describesPerson(tokens)) {
    return compose(
      is(tokens.at(-2), 'NOUN') && !is(tokens[0], 'DET') ? 'I am a' : 'I am',
      tokens.slice(0, -1),
    );
  }
  const at = until(tokens, (token) => !is(token, 'ADV', 'NOT'));
  const [first, next] = [tokens[at], tokens[at + 1]];
  const isState =
    says(first, 'into') ||
    (says(next, 'fan') && says(tokens[at + 2], 'of')) ||
    (is(first, 'ADJ') &&
      is(next, 'PREP') &&
      (HEALTH.has(first?.word ?? '') || says(first, `${DESCRIBING} fluent scared terrified afraid`))) ||
    (says(tokens[at - 1], 'longer still now currently originally') &&
      (!is(first, 'PREP') || (next !== undefined && isNameLike(next)))) ||
    (says(tokens.at(-1), 'now') && describesPerson(tokens) && tokens.length <= 4);
  return isState ? compose(says(next, 'fan') && !says(first, 'a') ? 'I am a' : 'I am', tokens) : undefined;
}

/** Restores the subject, or the subject and verb, that chat leaves out. */
export function complete(utterance: Utterance, previous: Clause | undefined): Clause | undefined {
  if (utterance.mood === 'ellipsis') return withSubject(utterance, previous);
  return utterance.mood === 'fragment' ? withVerb(tokensOf(utterance.clause)) : utterance.clause;
}
