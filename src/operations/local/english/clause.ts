import { MODALS, SUBJECT_PRONOUNS, UNCHANGING_VERBS } from '../vocabulary/grammar.js';
import { WORK } from '../vocabulary/nouns.js';
import { baseOf, formOf, isPlural } from './inflect.js';
import { canBe } from './lexicon.js';
import { is, isNominal, says, type Token, until } from './token.js';

/** A clause in four consecutive parts, any of which may be empty. */
export interface Clause {
  /** What comes before the subject: "On Saturdays", "When I was small". */
  lead: Token[];
  subject: Token[];
  /** Auxiliaries, negation and adverbs, up to and including the main verb. */
  verbs: Token[];
  rest: Token[];
}

export function tokensOf({ lead, subject, verbs, rest }: Clause): Token[] {
  return [...lead, ...subject, ...verbs, ...rest];
}

/** The base form of the main verb. */
export function verbOf({ verbs }: Clause): string {
  return baseOf(verbs.at(-1)?.word ?? '');
}

/** The verb that carries the tense. */
export function finiteOf({ verbs }: Clause): Token | undefined {
  return verbs.find((token) => is(token, 'AUX', 'VERB'));
}

export function modalOf(clause: Clause): string | undefined {
  return clause.verbs.find(({ word }) => MODALS.has(word))?.word;
}

export function isProgressive({ verbs }: Clause): boolean {
  return verbs.length > 1 && formOf(verbs.at(-1)?.word ?? '') === 'ing';
}

export function isPassive({ verbs }: Clause): boolean {
  const form = formOf(verbs.at(-1)?.word ?? '');
  const helped = verbs.slice(0, -1).some(({ word }) => /^(?:be|get)$/.test(baseOf(word)));
  return (
    helped && (form === 'past' || form === 'participle' || UNCHANGING_VERBS.has(verbs.at(-1)?.word ?? ''))
  );
}

export function tenseOf(clause: Clause): 'past' | 'perfect' | 'present' | 'future' {
  const finite = finiteOf(clause);
  const main = clause.verbs.at(-1);
  if (!finite) return 'present';
  if (
    says(finite, 'will shall') ||
    (says(main, 'going') && says(clause.rest[0], 'to') && is(clause.rest[1], 'VERB', 'AUX'))
  )
    return 'future';
  if (says(finite, 'have has') && finite !== main) return says(main, 'got') ? 'present' : 'perfect';
  // "She put" would be "she puts" in the present.
  const head = clause.subject.at(-1);
  const isSingular = is(head, 'NOUN', 'NAME') && !isPlural(head?.word ?? '');
  if (
    UNCHANGING_VERBS.has(finite.word) &&
    (isSingular ||
      tokensOf(clause).some((token) => is(token, 'DATE') || says(token, 'just recently finally')))
  )
    return 'past';
  return formOf(finite.word) === 'past' ? 'past' : 'present';
}

function endOfLead(tokens: Token[]): number {
  const [first, second] = tokens;
  if (
    is(first, 'DATE', 'NOUN', 'NAME') &&
    says(tokens[2], 'i we') &&
    /^(?:morning|afternoon|evening|night)s$/.test(second?.word ?? '')
  )
    return 2;
  if (is(first, 'DATE')) return is(second, 'NOUN', 'AUX', 'OF') ? 0 : is(second, 'PUNCT') ? 2 : 1;
  const opens =
    is(first, 'PREP', 'SUB') || says(first, 'when once every each') || says(second, 'days forward');
  if (!opens && !(is(first, 'ADV') && !is(second, 'VERB', 'AUX', 'ADJ', 'PREP', 'ADV'))) return 0;
  const comma = until(tokens, (token) => says(token, ', :'));
  const from = is(first, 'ADV') ? 1 : 2;
  const subject = until(
    tokens,
    (token, index) =>
      (says(token, 'i we he she they you my our the please always never every all') &&
        !is(tokens[index - 1], 'PREP', 'VERB', 'AUX', 'CONJ', 'SUB', 'WH') &&
        !says(tokens[index - 1], 'time all')) ||
      (says(token, 'i we') && is(tokens[index - 1], 'VERB')) ||
      (says(token, 'do') && says(tokens[index + 1], 'not')) ||
      (says(token, 'my our') && is(first, 'PREP') && formOf(tokens[index - 1]?.word ?? '') === 'past') ||
      (index === 2 && says(second, 'days forward')) ||
      (index === 3 && says(second, 'now')),
    from,
  );
  if (comma <= subject && comma < tokens.length) return comma + 1;
  return subject < tokens.length ? subject : is(first, 'ADV') ? 1 : 0;
}

/** Whether a word could be the present tense that goes with the noun before it. */
function agrees(token: Token, noun: Token): boolean {
  const form = formOf(token.word);
  if (form === 'third') return !isPlural(noun.word) || !is(noun, 'NOUN') || noun.word.endsWith('ics');
  return (
    form === 'base' && (isPlural(noun.word) || /^[A-Z]+s$/.test(noun.text) || says(noun, 'team staff family'))
  );
}

function findFinite(tokens: Token[], guess: boolean): number {
  const nounBefore = (index: number): Token | undefined =>
    tokens.findLast((token, at) => at < index && !is(token, 'ADV', 'NOT'));
  // A clause inside the subject ("the car I drive is") has the first verb.
  let inner = false;
  const tagged = until(tokens, (token, index) => {
    const noun = nounBefore(index);
    if (index > 0 && says(token, 'i we you who that which') && isNominal(tokens[index - 1])) inner = true;
    if (
      !is(token, 'AUX', 'VERB') ||
      says(noun, 'to') ||
      /^(?:ing|participle)$/.test(formOf(token.word)) ||
      says(token, 'be')
    )
      return false;
    if (inner) {
      inner = false;
      return false;
    }
    if (!noun || is(token, 'AUX') || is(noun, 'PRON', 'DET', 'WH')) return true;
    if (says(token, 'called named'))
      return !tokens.some((other, at) => (at > index ? is(other, 'AUX') : says(other, 'a an')));
    const compound = tokens.slice(0, index).some((earlier) => is(earlier, 'CONJ', 'PREP', 'PUNCT'));
    return (
      formOf(token.word) === 'past' || UNCHANGING_VERBS.has(token.word) || compound || agrees(token, noun)
    );
  });
  if (!guess || (tagged < tokens.length && !tokens.slice(0, tagged).some((token) => is(token, 'SUB', 'WH'))))
    return tagged;
  const guessed = until(tokens, (token, index) => {
    const noun = nounBefore(index);
    if (!noun || !isNominal(noun) || !is(token, 'NOUN', 'ADJ', 'PREP') || index === tokens.length - 1)
      return false;
    // In "the tokens in our app last", the verb goes with "tokens".
    const head = tokens[until(tokens, (word) => is(word, 'PREP')) - 1] ?? noun;
    const fits = agrees(token, noun) || (is(tokens[index + 1], 'NUM', 'DET') && agrees(token, head));
    return canBe(baseOf(token.word), 'VERB') && fits && !says(tokens[index + 1], 'of ,');
  });
  return Math.min(guessed, tagged);
}

function endOfVerbs(tokens: Token[], finite: number): number {
  let last = finite;
  for (;;) {
    const helper = baseOf(tokens[last]?.word ?? '');
    const at = until(tokens, (token) => !is(token, 'ADV', 'NOT') && !says(token, 'all both'), last + 1);
    const next = tokens[at];
    if (!next || is(next, 'NAME', 'CODE')) return last + 1;
    const form = formOf(next.word);
    const done =
      form === 'past' ||
      form === 'participle' ||
      UNCHANGING_VERBS.has(next.word) ||
      says(next, 'run come become');
    const isVerb = is(next, 'VERB', 'AUX');
    const continues =
      (helper === 'be' && (isVerb || (form === 'ing' && is(next, 'NOUN'))) && (done || form === 'ing')) ||
      (helper === 'have' && done && (isVerb || !isNominal(tokens[at + 1]))) ||
      (helper === 'get' && isVerb && done) ||
      ((helper === 'do' || MODALS.has(helper)) &&
        isVerb &&
        (form === 'base' || UNCHANGING_VERBS.has(next.word)));
    if (!continues) return last + 1;
    last = at;
  }
}

/** Whether the tokens start with a bare verb, as a command does. */
function startsWithVerb(tokens: Token[], hasLaterVerb: boolean): boolean {
  const at = until(tokens, (token) => !is(token, 'ADV', 'NOT'));
  const [first, next] = [tokens[at], tokens[at + 1]];
  if (is(first, 'AUX') || (is(first, 'VERB') && says(tokens[0], 'never always') && at === 1)) return true;
  if (!first || !is(first, 'VERB', 'NOUN', 'ADJ') || !canBe(baseOf(first.word), 'VERB')) return false;
  const form = formOf(first.word);
  if ((form === 'ing' && is(first, 'NOUN') && WORK.has(first.word)) || says(first, 'prod')) return false;
  if (form === 'past' || form === 'participle')
    return !hasLaterVerb || is(next, 'DET', 'POSS', 'PREP', 'PRON', 'ADV');
  if (form !== 'base')
    return (
      !hasLaterVerb &&
      (is(first, 'VERB') || form === 'ing') &&
      next !== undefined &&
      (form === 'ing' || !is(next, 'PREP', 'VERB') || is(first, 'VERB'))
    );
  if (
    at > 0 ||
    (says(first, 'use') && !says(next, 'of case cases')) ||
    is(next, 'DET', 'POSS', 'PRON', 'WH', 'SUB') ||
    says(next, 'sure') ||
    !(canBe(first.word, 'NOUN') || canBe(first.word, 'ADJ'))
  )
    return true;
  return (
    !hasLaterVerb &&
    (is(first, 'VERB') || is(next, 'CODE', 'NAME', 'QUOTE', 'PREP') || says(first, 'love hate work'))
  );
}

/** "Refresh tokens expire" is no command: a plural noun and its verb follow the first word. */
function opensWithCompound(tokens: Token[]): boolean {
  const [first, second] = tokens;
  if (!is(second, 'NOUN') || !isPlural(second?.word ?? '') || says(first, 'make let help keep have get use'))
    return false;
  const verb = findFinite(tokens, true);
  return (
    verb < tokens.length - 1 &&
    (verb === 2 || is(tokens[verb + 1], 'NUM')) &&
    formOf(tokens[verb]?.word ?? '') === 'base'
  );
}

/**
 * Finds the subject and the verbs. With `guess`, a word tagged as a noun is taken as the verb
 * when the clause has no other and it agrees with the subject.
 */
export function parseClause(all: Token[], guess = true): Clause {
  const lead = all.slice(0, endOfLead(all));
  const tokens = all.slice(lead.length).map((token) => ({ ...token }));
  const opening = until(tokens, (token) => !is(token, 'ADV', 'NOT'));
  const asSubject = tokens.map((token, index) =>
    index === opening && is(token, 'VERB') ? { ...token, tag: 'NOUN' as const } : token,
  );
  let finite = SUBJECT_PRONOUNS.has(tokens[0]?.word ?? '')
    ? findFinite(tokens, guess)
    : findFinite(asSubject, false);
  const nested = tokens
    .slice(0, finite)
    .some(
      (token, index) =>
        is(token, 'SUB', 'WH', 'PRON') ||
        says(token, 'before after that') ||
        (is(token, 'CONJ') && index === finite - 1),
    );

  if (!opensWithCompound(asSubject) && startsWithVerb(tokens, finite < tokens.length && !nested))
    finite = opening;
  else {
    if (is(tokens[opening], 'VERB')) Object.assign(tokens[opening] as Token, { tag: 'NOUN' });
    finite = findFinite(tokens, guess);
  }
  const verb = tokens[finite];
  if (!verb) return { lead, subject: [], verbs: [], rest: tokens };

  const start = tokens.findLastIndex((token, index) => index < finite && !is(token, 'ADV', 'NOT')) + 1;
  // "My hobby is bookbinding" names an activity.
  const namesActivity =
    finite === tokens.length - 2 &&
    says(verb, 'is') &&
    says(tokens[start - 1], 'hobby passion job sport thing');
  const end = namesActivity ? finite + 1 : endOfVerbs(tokens, finite);
  if (namesActivity && is(tokens[end], 'VERB')) Object.assign(tokens[end] as Token, { tag: 'NOUN' });
  for (const token of [verb, tokens[end - 1] as Token]) if (!is(token, 'AUX')) token.tag = 'VERB';
  const subject = tokens
    .slice(0, start)
    .map((token) =>
      is(token, 'VERB') && formOf(token.word) === 'ing' ? { ...token, tag: 'NOUN' as const } : token,
    );
  // Whatever comes before a bare "I" or "we" only leads up to it.
  const stray =
    says(subject.at(-1), 'i we') &&
    !is(subject.at(-2), 'CONJ', 'SUB', 'WH') &&
    !says(subject[0], 'like the a')
      ? subject.splice(0, subject.length - 1)
      : [];
  return { lead: [...lead, ...stray], subject, verbs: tokens.slice(start, end), rest: tokens.slice(end) };
}
