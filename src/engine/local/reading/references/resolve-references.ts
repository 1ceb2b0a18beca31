import { type Clause, hasVerb, isProgressive } from '../../../../english/clause.js';
import { isPlural, singular } from '../../../../english/inflect.js';
import { nounPhraseAt, withArticle } from '../../../../english/noun-phrase.js';
import { anyIs, is, isIn, says, spaced, supplied, type Token } from '../../../../english/token.js';
import { SMALL_TALK } from '../../../../english/vocabulary/discourse.js';
import { isCompanion, isNameLike, isNameOrNumber } from '../../../../english/word-classes.js';
import { antecedentOf, isSeveral } from './antecedent.js';
import { datedOccasion, hasEmptyIt, identified, withoutAgent } from './empty-pronouns.js';
import type { Referents } from './referents.js';

/**
 * Replaces the pronouns that point outside a clause with what they stand for. Gives nothing when
 * one can't be resolved, because the claim would not be clear by itself.
 */
export function resolveReferences(clause: Clause, referents: Referents): Clause | undefined {
  const rewritten = datedOccasion(clause) ?? identified(clause, referents);
  if (rewritten || hasEmptyIt(clause)) return rewritten;
  const [first] = clause.subject;
  if (first && says(first, 'they') && !antecedentOf(first, referents)) return withoutAgent(clause);
  // "When you add a package, pin it" is clear as it stands.
  if (!first && anyIs(clause.lead, 'NOUN')) return clause;

  const resolve = resolverFor(clause, referents);
  const subject = resolve(clause.subject);
  const counted = withOneSpelledOut(clause.rest, referents);
  if (counted) return subject && { ...clause, subject, rest: counted };
  const [rest, lead] = [resolve(clause.rest), resolve(clause.lead)];
  if (!subject || !rest || !lead) return undefined;
  // A verb's object is never its subject, or it would be "itself".
  const object = objectPronoun(clause);
  if (object && antecedentOf(object, referents)?.at(-1)?.word === subject.at(-1)?.word) return undefined;
  return { lead, subject, verbs: clause.verbs, rest };
}

function pointsBack(token: Token): boolean {
  return (
    says(token, 'he him his she her it its they them their') || (says(token, 'who') && is(token, 'PRON'))
  );
}

function objectPronoun({ rest: [first] }: Clause): Token | undefined {
  return first && is(first, 'PRON') && pointsBack(first) ? first : undefined;
}

/** Resolves the parts of a clause one after another. A pronoun for something in an earlier part is left as it is. */
function resolverFor(clause: Clause, referents: Referents): (part: Token[]) => Token[] | undefined {
  const mentioned: Token[] = [];

  function pointsInside(pronoun: Token, previous: Token | undefined): boolean {
    // In "the change it brings", "it" is not the change.
    const opensRelative = is(pronoun, 'PRON') && is(previous, 'NOUN') && mentioned.length === 1;
    if (opensRelative || pronoun === objectPronoun(clause)) return false;
    return mentioned.some((earlier) => mayStandFor(pronoun, earlier));
  }

  return (part) => {
    const resolved: Token[] = [];
    for (const [index, token] of part.entries()) {
      const pointsOutside = pointsBack(token) && !pointsInside(token, part[index - 1]);
      const spelledOut = pointsOutside ? spellOut(token, clause, referents) : [token];
      if (!spelledOut) return undefined;
      resolved.push(...spelledOut);
      if (pointsBack(token) || namesSomething(token)) mentioned.push(token);
    }
    return resolved;
  };
}

function namesSomething(token: Token): boolean {
  return is(token, 'NOUN', 'NAME', 'CODE', 'QUOTE') && !SMALL_TALK.has(singular(token.word));
}

function mayStandFor(pronoun: Token, earlier: Token): boolean {
  if (is(earlier, 'PRON', 'POSS') || isCompanion(earlier) || says(pronoun, 'it its who')) return true;
  if (says(pronoun, 'he him his she her')) return isNameLike(earlier);
  return isPlural(earlier.word) || !is(earlier, 'NOUN') || says(earlier, 'team family company');
}

function spellOut(pronoun: Token, clause: Clause, referents: Referents): Token[] | undefined {
  const antecedent = antecedentOf(pronoun, referents);
  if (!antecedent || (says(pronoun, 'it they them') && mayMeanSituation(pronoun, clause))) return undefined;
  // The pronoun's own place stays among the claim's sources.
  const ending = is(pronoun, 'POSS') ? [{ ...supplied("'s", 'OF'), place: pronoun.place }] : [];
  return [...spaced(antecedent), ...ending];
}

/**
 * "It" is as often the whole situation as the last thing named. So it is resolved only where something
 * definite is said of it: not in "it's so tranquil", "I'll make it" or "loving it".
 */
function mayMeanSituation(pronoun: Token, clause: Clause): boolean {
  const { subject, rest } = clause;
  if (!subject.includes(pronoun)) {
    const isIdiom =
      hasVerb(clause, 'make do get go figure try mean know') || says(rest[rest.indexOf(pronoun) + 1], 'all');
    return isIdiom || isProgressive(clause);
  }
  if (!hasVerb(clause, 'be') || rest.some(isNameOrNumber)) return false;
  const first = rest.find((token) => !is(token, 'ADV', 'DET'));
  return !anyIs(rest, 'DATE', 'PREP', 'NOUN') || says(first, 'like') || isIn(first, SMALL_TALK);
}

/** "I don't have one now", after "my car", is "a car now". */
function withOneSpelledOut(
  [first, ...adverbs]: Token[],
  { things: [thing] }: Referents,
): Token[] | undefined {
  if (!says(first, 'one') || !adverbs.every((token) => is(token, 'ADV'))) return undefined;
  if (!thing || !is(thing[0], 'DET', 'POSS') || isSeveral(thing)) return undefined;
  return [...withArticle(nounPhraseAt(thing).slice(1)), ...adverbs];
}
