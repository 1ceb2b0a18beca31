import { type Clause, finiteOf, parseClause, tokensOf } from '../english/clause.js';
import { formOf, isPlural } from '../english/inflect.js';
import { canBe } from '../english/lexicon.js';
import { categorized, endOfNounPhrase, headOf, isCompanion, isNameLike } from '../english/noun-phrase.js';
import { is, says, supplied, type Token, until, wording } from '../english/token.js';
import { BELONGINGS, HEALTH, OCCUPATIONS, TRAITS, WORK } from '../vocabulary/nouns.js';
import { HUMAN_VERBS } from '../vocabulary/verbs.js';
import { compose } from './compose.js';
import type { Utterance } from './split-clauses.js';

const POLITE =
  /^(?:(?:i (?:would )?(?:want|need|like|prefer) you|remember|make sure|be sure) to |(?:can|could|would|will) you (?:please )?(?=always|never|stop ))/;

/** Participles that describe the speaker: "based in Leeds" is "I am based", but "moved" is "I moved". */
const DESCRIBING =
  'based located employed married engaged obsessed interested hooked pumped excited stoked thrilled';
const BEFALLING = 'born raised diagnosed promoted hired laid fired';

function withSubject(
  { clause, opening }: Utterance,
  previous: Clause | undefined,
  person?: Token[],
): Clause | undefined {
  const finite = finiteOf(clause) as Token;
  const form = formOf(finite.word);
  if (says(clause.verbs[0], 'not') && formOf(finite.word) !== 'ing') return undefined;
  if (says(finite, 'being')) {
    const trait = clause.rest.slice(
      0,
      until(clause.rest, (token) => is(token, 'AUX', 'VERB', 'PUNCT', 'PRON')),
    );
    return compose('I am', trait);
  }
  // In "growing up on a farm taught me", the first verb is part of the subject.
  const opens = until(clause.rest, (token) => is(token, 'SUB') || says(token, 'i we and'));
  if (
    form === 'ing' &&
    clause.rest
      .slice(0, opens)
      .some(
        (token, index, rest) =>
          index > 0 &&
          !says(rest[index - 1], 'who that which it he she') &&
          (says(token, 'would can sounds seems feels') ||
            (is(token, 'VERB', 'AUX') && formOf(token.word) === 'third')),
      )
  )
    return undefined;
  // "Just like the manual says", "based on a true story" and ", priced at $25" describe something else.
  const describes =
    is(clause.rest[0], 'PREP') && !says(clause.rest[0], 'to in') && /^(?:past|participle)$/.test(form);
  if (
    says(finite, 'like')
      ? !says(clause.verbs[0], 'really still do')
      : describes &&
        (says(finite, 'based')
          ? says(clause.rest[0], 'on')
          : /^[,(–—-]$/.test(opening[0] ?? '') && !clause.rest.slice(1, 3).some(isNameLike))
  )
    return undefined;
  // "..., personalized delivery, ..." is an item of a list.
  if (
    !previous &&
    form === 'past' &&
    /^(?:,|and)$/.test(opening[0] ?? '') &&
    clause.verbs.length === 1 &&
    is(clause.rest[0], 'NOUN', 'ADJ') &&
    !isNameLike(clause.rest[0] as Token) &&
    !says(finite, 'quit stopped started got went had') &&
    endOfNounPhrase(clause.rest) === clause.rest.length
  )
    return undefined;
  const joined = opening.some((word) => word === 'and' || word === 'but' || word === ',');
  const shared =
    previous && (joined || HUMAN_VERBS.has(finite.word)) && !says(previous.subject[0], 'it that this there');
  // "Lives in Leeds" can't be about the speaker, so it is about whoever was last mentioned.
  const other =
    form === 'third' && HUMAN_VERBS.has(finite.word) && categorized(person ?? []).length === 0
      ? shared && !says(previous.subject[0], 'i we')
        ? undefined
        : person
      : undefined;
  const subject = other ?? (shared ? previous.subject : [supplied('I', 'PRON')]);
  const isSpeaker = says(subject[0], 'i we');
  if (form === 'third' && isSpeaker) return undefined;
  // After a comma, a participle describes the noun before it: "six charts, mostly stacked bars".
  if (
    opening[0] === ',' &&
    form !== 'base' &&
    !is(finite, 'AUX') &&
    clause.verbs.length > 1 &&
    !says(clause.verbs[0], 'just finally recently still also')
  )
    return undefined;
  if (shared && !isSpeaker && opening[0] === ',' && form !== 'third' && !is(finite, 'AUX')) return undefined;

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
  const colon = until(tokens, (token) => says(token, ':'));
  const value = tokens.slice(colon + 1);
  const isValue = value.length <= 6 && value.some((token) => isNameLike(token) || is(token, 'NUM', 'DATE'));
  const label = endOfNounPhrase(tokens);
  if (label > 0 && label <= 4 && (colon === label || says(tokens[0], 'new')) && isValue) {
    return compose(is(tokens[0], 'POSS', 'DET') ? '' : 'my', tokens.slice(0, label), 'is', value);
  }
  if (says(tokens[0], 'as') && says(tokens[1], 'a an')) return compose('I am', tokens.slice(1));
  if (says(tokens.at(-1), 'here') && describesPerson(tokens)) {
    return compose(
      says(tokens.at(-2), 'allergy intolerance')
        ? 'I have a'
        : is(tokens.at(-2), 'NOUN') && !is(tokens[0], 'DET')
          ? 'I am a'
          : 'I am',
      tokens.slice(0, -1),
    );
  }
  // "Prod db on Postgres 16" leaves out "is".
  const isPlaced =
    label > 0 && says(tokens[label], 'on at in') && endOfNounPhrase(tokens, label + 1) >= tokens.length - 1;
  if (isPlaced && WORK.has(tokens[label - 1]?.word ?? '') && categorized(tokens.slice(label)).length > 0)
    return compose(tokens.slice(0, label), 'is', tokens.slice(label));
  const at = until(tokens, (token) => !is(token, 'ADV', 'NOT'));
  const [first, next] = [tokens[at], tokens[at + 1]];
  const isState =
    says(first, 'into') ||
    (says(next, 'fan') && says(tokens[at + 2], 'of')) ||
    (is(first, 'ADJ') &&
      is(next, 'PREP') &&
      (HEALTH.has(first?.word ?? '') || says(first, `${DESCRIBING} fluent scared terrified afraid`))) ||
    (says(tokens[0], 'down') && says(tokens[1], 'to') && is(tokens[2], 'NUM')) ||
    (says(tokens[at - 1], 'back finally') &&
      says(first, 'in at on') &&
      next !== undefined &&
      (isNameLike(next) || categorized([next]).length > 0)) ||
    (tokens.length - at === 1 && TRAITS.has(first?.word ?? '')) ||
    (says(tokens[at - 1], 'longer still now currently originally') &&
      (!is(first, 'PREP') || (next !== undefined && isNameLike(next)))) ||
    (says(tokens.at(-1), 'now anymore') && describesPerson(tokens) && tokens.length <= 4);
  return isState ? compose(says(next, 'fan') && !says(first, 'a') ? 'I am a' : 'I am', tokens) : undefined;
}

/** "Rent's gone up" and "Mum is visiting" are about the speaker's rent and mother. */
function withOwner(clause: Clause): Clause {
  const [first, ...others] = clause.subject;
  const noun = says(first, 'new') ? others[0] : first;
  const stands = others.length <= (noun === first ? 0 : 1) || is(others[0], 'OF');
  if (
    !first ||
    !noun ||
    !stands ||
    !(BELONGINGS.has(noun.word) || (isCompanion(noun) && !isPlural(noun.word)))
  )
    return clause;
  return {
    ...clause,
    subject: [supplied('my', 'POSS'), { ...first, text: first.word, glued: false }, ...others],
  };
}

/** "I'm Noor" gives a name, and "I'm Irish" doesn't. */
function asName({ subject, verbs, rest }: Clause): Clause | undefined {
  const isName =
    rest.length > 0 &&
    rest.every(
      (token) =>
        is(token, 'NAME') &&
        !/(?:ish|ese|ian|ican|ench|utch|olic|slim|ist)$/.test(token.word) &&
        !canBe(token.text, 'ADJ'),
    );
  return wording([...subject, ...verbs]) === 'i am' && isName
    ? compose('my name', [{ ...(verbs[0] as Token), text: 'is', word: 'is' }], rest)
    : undefined;
}

/** "I want you to ask first" and "remember to ask first" are "ask first". */
function asCommand(clause: Clause): Clause | undefined {
  const polite = POLITE.exec(wording(tokensOf(clause)));
  return polite ? parseClause(tokensOf(clause).slice(polite[0].split(' ').length - 1)) : undefined;
}

/** Restores the subject, or the subject and verb, that chat leaves out. */
export function complete(utterance: Utterance, previous?: Clause, person?: Token[]): Clause | undefined {
  if (utterance.mood === 'question') return asCommand(utterance.clause);
  if (utterance.mood === 'ellipsis') return withSubject(utterance, previous, person);
  if (utterance.mood === 'fragment') return withVerb(tokensOf(utterance.clause));
  return asCommand(utterance.clause) ?? asName(utterance.clause) ?? withOwner(utterance.clause);
}
