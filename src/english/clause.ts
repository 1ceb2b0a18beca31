import { baseOf, hasForm } from './inflect.js';
import { endsInPlural } from './noun-phrase.js';
import { anyIs, anySays, is, isIn, oneOf, says, startsInfinitive, type Token, wording } from './token.js';
import { MODALS, UNCHANGING_VERBS } from './vocabulary/grammar.js';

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

export function wordingOf(clause: Clause): string {
  return wording(tokensOf(clause));
}

/** The base form of the main verb. */
export function verbOf({ verbs }: Clause): string {
  return baseOf(verbs.at(-1)?.word ?? '');
}

/** Whether the main verb, in any form, is one of some. */
export function hasVerb(clause: Clause, list: string): boolean {
  return oneOf(verbOf(clause), list);
}

/** The verb that carries the tense. */
export function finiteOf({ verbs }: Clause): Token | undefined {
  return verbs.find((token) => is(token, 'AUX', 'VERB'));
}

export function modalOf({ verbs }: Clause): string | undefined {
  return verbs.find(({ word }) => MODALS.has(word))?.word;
}

export function hasModal(clause: Clause, list: string): boolean {
  return oneOf(modalOf(clause), list);
}

export function isNegated({ verbs }: Clause): boolean {
  return anyIs(verbs, 'NOT');
}

export function isProgressive({ verbs }: Clause): boolean {
  return verbs.length > 1 && hasForm(verbs.at(-1), 'ing');
}

export function isPassive({ verbs }: Clause): boolean {
  const main = verbs.at(-1);
  const isHelped = verbs.slice(0, -1).some(({ word }) => oneOf(baseOf(word), 'be get'));
  return isHelped && (hasForm(main, 'past', 'participle') || isIn(main, UNCHANGING_VERBS));
}

export function tenseOf(clause: Clause): 'past' | 'perfect' | 'present' | 'future' {
  const finite = finiteOf(clause);
  const main = clause.verbs.at(-1);
  if (!finite) return 'present';
  if (says(finite, 'will shall') || (says(main, 'going') && startsInfinitive(clause.rest, 0)))
    return 'future';
  if (says(finite, 'have has') && finite !== main) return says(main, 'got') ? 'present' : 'perfect';
  return hasForm(finite, 'past') || (isIn(finite, UNCHANGING_VERBS) && soundsPast(clause))
    ? 'past'
    : 'present';
}

/** It looks back: its tense is the past or the perfect. */
export function isReport(clause: Clause): boolean {
  return oneOf(tenseOf(clause), 'past perfect');
}

/** For a verb whose past looks like its present. "She put" would be "she puts" in the present. */
function soundsPast(clause: Clause): boolean {
  const tokens = tokensOf(clause);
  const isSingular = is(clause.subject.at(-1), 'NOUN', 'NAME') && !endsInPlural(clause.subject);
  return isSingular || anyIs(tokens, 'DATE') || anySays(tokens, 'just recently finally');
}

/** The clause with one verb in place of its own. Its negation stays. */
export function withMainVerb<Parsed extends Clause>(clause: Parsed, verb: Token): Parsed {
  return { ...clause, verbs: [...clause.verbs.filter((token) => is(token, 'NOT')), verb] };
}
