import { tokensOf, verbOf } from '../english/clause.js';
import { singular } from '../english/inflect.js';
import {
  categorized,
  endOfNounPhrase,
  isCompanion,
  isNameLike,
  nounPhrases,
} from '../english/noun-phrase.js';
import { is, says, type Token } from '../english/token.js';
import { LIGHT_VERBS } from '../vocabulary/concepts.js';
import { UNITS } from '../vocabulary/nouns.js';
import { ACCUMULATING_VERBS, PLACING_VERBS } from '../vocabulary/verbs.js';
import type { Frame } from './frame.js';
import { type Measure, measuresOf } from './measures.js';
import { termsOf } from './terms.js';

/** A claim without its grammar: a value, and the things that it is said of. */
export interface Gist {
  type: string;
  value: string[];
  category?: string;
  things: Token[];
  /** Of those, the ones that say what has the value. The rest are who changed it, when or why. */
  topic: Token[];
  /** The verb, unless it only links the things to the value. */
  action?: string;
}

type Value = Measure & { category?: string };

/** The name among some tokens, or else the words that pick out a kind: "night" in "the night shift". */
function choiceIn(tokens: Token[], hasMeasure: boolean): Value | undefined {
  const isName = (token: Token): boolean => isNameLike(token) || categorized([token]).length > 0;
  const phrases = nounPhrases(tokens);
  const named = phrases.findLast((phrase) => phrase.some(isName) || categorized(phrase).length > 0);
  if (named ? measuresOf(named).some(({ type }) => type !== 'number') : hasMeasure) return undefined;
  const words = (named ?? phrases[0] ?? []).filter((token) => !is(token, 'DET', 'POSS'));
  const chosen = words.some(isName) ? words.filter(isName) : words.slice(0, Math.max(1, words.length - 1));
  const value = termsOf(chosen);
  return value.length > 0
    ? { type: 'name', tokens: chosen, value, category: categorized(words)[0]?.category }
    : undefined;
}

export function gistsOf({ clause, transition, former, slots }: Frame): Gist[] {
  const complement = transition?.target ?? [...clause.rest, ...clause.lead];
  const measures = measuresOf(complement);
  const verb = verbOf(clause);
  const takesMany = ACCUMULATING_VERBS.has(verb)
    ? slots.every(({ takes }) => takes === 'many')
    : slots[0]?.takes === 'many';
  const choice =
    takesMany && !transition && !says(clause.rest[1], 'new')
      ? undefined
      : choiceIn(complement, measures.length > 0);
  const links = transition || LIGHT_VERBS.has(verb) || PLACING_VERBS.has(verb);

  const all = tokensOf(clause);
  const isThing = (token: Token): boolean =>
    is(token, 'NOUN', 'NAME', 'CODE', 'ADJ') &&
    !measures.some(({ tokens }) => tokens.includes(token)) &&
    !UNITS.has(singular(token.word)) &&
    (termsOf([token]).some((term) => !former.includes(term) && !UNITS.has(term)) ||
      (says(token, 'team') && complement.includes(token)));

  return [...measures, ...(choice ? [choice] : [])].map(({ tokens, ...value }: Value) => {
    const things = all.filter((token) => isThing(token) && !tokens.includes(token));
    const hasTopic = clause.subject.some((token) => isThing(token) && !isCompanion(token));
    const from = transition?.object.length ? all.indexOf(transition.object[0] as Token) : 0;
    const to =
      hasTopic || from > 0 ? endOfNounPhrase(all, all.indexOf(tokens.at(-1) as Token) + 1) : all.length;
    const action = links || value.category || value.type === 'email' ? undefined : verb;
    return { ...value, things, topic: things.filter((token) => all.slice(from, to).includes(token)), action };
  });
}
