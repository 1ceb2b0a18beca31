import { categoryOf, namesAlternative } from '../../../english/categorized.js';
import { tokensOf, verbOf } from '../../../english/clause.js';
import { singular } from '../../../english/inflect.js';
import { endOfNounPhrase, nounPhrases } from '../../../english/noun-phrase.js';
import { except, is, says, type Token } from '../../../english/token.js';
import { LIGHT_VERBS } from '../../../english/vocabulary/concepts.js';
import { UNITS } from '../../../english/vocabulary/nouns.js';
import { ACCUMULATING_VERBS, PLACING_VERBS } from '../../../english/vocabulary/verbs.js';
import { isCompanion, isNameLike } from '../../../english/word-classes.js';
import type { Frame } from '../meaning/frame.js';
import { type Measure, measuresOf } from '../meaning/measures.js';
import { without } from '../meaning/term-sets.js';
import { hasTerms, termsOf } from '../meaning/terms.js';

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

/** One gist for each value that a claim gives. */
export function gistsOf(frame: Frame): Gist[] {
  const { clause, transition } = frame;
  const complement = transition?.target ?? [...clause.rest, ...clause.lead];
  const measures = measuresOf(complement);
  const choice = addsOneMore(frame) ? undefined : choiceIn(complement, measures.length > 0);
  const values: Value[] = choice ? [...measures, choice] : measures;

  const all = tokensOf(clause);
  const named = thingsNamed(
    except(
      all,
      measures.flatMap(({ tokens }) => tokens),
    ),
    complement,
    frame.former,
  );
  const from = transition?.object[0] ? all.indexOf(transition.object[0]) : 0;
  // When the topic comes first, whatever follows the value is circumstance.
  const leadsWithTopic =
    from > 0 || clause.subject.some((token) => named.includes(token) && !isCompanion(token));
  const verb = verbOf(clause);
  const onlyLinks = transition !== undefined || LIGHT_VERBS.has(verb) || PLACING_VERBS.has(verb);

  return values.map(({ tokens, ...value }) => {
    const things = except(named, tokens);
    const to = leadsWithTopic ? endOfNounPhrase(all, all.indexOf(tokens.at(-1) as Token) + 1) : all.length;
    const topic = all.slice(from, to).filter((token) => things.includes(token));
    return {
      ...value,
      things,
      topic,
      action: onlyLinks || value.category || value.type === 'email' ? undefined : verb,
    };
  });
}

/** "Has a cat" gives one of many, and "has a new cat" doesn't. */
function addsOneMore({ clause, transition, slots }: Frame): boolean {
  if (transition || says(clause.rest[1], 'new')) return false;
  return ACCUMULATING_VERBS.has(verbOf(clause))
    ? slots.every(({ takes }) => takes === 'many')
    : slots[0]?.takes === 'many';
}

function thingsNamed(tokens: Token[], complement: Token[], former: string[]): Token[] {
  return tokens.filter((token) => {
    if (!is(token, 'NOUN', 'NAME', 'CODE', 'ADJ') || UNITS.has(singular(token.word))) return false;
    // "Team" has no term as the speaker's "we", but counts in "is on the Payments team".
    if (says(token, 'team')) return complement.includes(token) || hasTerms(token);
    return without(termsOf([token]), former).some((term) => !UNITS.has(term));
  });
}

/** The name among some tokens, or else the words that pick out a kind: "night" in "the night shift". */
function choiceIn(tokens: Token[], hasMeasure: boolean): Value | undefined {
  const isName = (token: Token): boolean => isNameLike(token) || namesAlternative([token]);
  const objects = nounPhrases(tokens);
  const named = objects.findLast((phrase) => phrase.some(isName) || namesAlternative(phrase));
  if (named ? measuresOf(named).some(({ type }) => type !== 'number') : hasMeasure) return undefined;
  const phrase = (named ?? objects[0] ?? []).filter((token) => !is(token, 'DET', 'POSS'));
  const chosen = phrase.some(isName)
    ? phrase.filter(isName)
    : phrase.slice(0, Math.max(1, phrase.length - 1));
  const value = termsOf(chosen);
  return value.length > 0 ? { type: 'name', tokens: chosen, value, category: categoryOf(phrase) } : undefined;
}
