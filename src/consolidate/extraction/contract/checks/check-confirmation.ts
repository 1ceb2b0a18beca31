import type { Statement } from '../../../../memory/records/statement.js';
import { numbersIn } from '../../../../memory/rules/grounding.js';
import { contentStems } from '../../../../memory/text/spans.js';
import { isFirstHand } from '../briefing.js';
import type { Checker, Proposed } from './checker.js';
import { doubtAbout } from './doubts.js';
import { type Evidence, findQuote, isOutsideProse, type Quote, spansOf } from './evidence.js';
import { lookUp, Rejection } from './rejection.js';
import { ENGLISH, FIRST_PERSON, NEGATIVE, names, without } from './wording.js';

/** The share of a claim's words that a repeat must have. One in two lets "enjoy olives" repeat "likes olives". */
const LEAST_SUPPORT = 0.5;

/** A confirmation comes without evidence, and counts only where the host finds a person saying the same. */
export async function checkConfirmation(checker: Checker, shownId: string): Promise<Proposed> {
  const { id, statement } = lookUp(checker.briefing.memories, shownId, 'id');
  const quotes: Quote[] = [];
  for (const passage of [...checker.briefing.passages.values()].filter(isFirstHand)) {
    const quote = findQuote(statement.claim, passage);
    if (quote && repeats(quote, statement) && !(await isInDoubt(checker, quote, statement)))
      quotes.push(quote);
  }
  const [first, ...others] = quotes;
  if (!first) throw new Rejection('no person says it again in these episodes');
  const evidence: Evidence = { stated: [first, ...others], context: [], found: 'located' };
  // These words are a new occasion: they don't repeat the date or the change that first came with the claim.
  const draft = {
    ...statement,
    marksChange: undefined,
    ...(statement.kind !== 'event' && { validAt: undefined, precision: undefined }),
  };
  return { candidate: { producer: 'extractor', draft, evidence: spansOf(evidence), confirms: id }, evidence };
}

/** A confirmation that is lost costs little, so none is worth a question or a review. */
async function isInDoubt(checker: Checker, quote: Quote, draft: Statement): Promise<boolean> {
  const evidence: Evidence = { stated: [quote], context: [], found: 'located' };
  const readings = await checker.readings(quote);
  return (await doubtAbout(checker, { draft, evidence, readings, replaces: true }))?.holds === true;
}

/** A difference in negation, value or number rules out a repeat. */
function repeats(quote: Quote, statement: Statement): boolean {
  const { text, support } = quote;
  const { claim, value } = statement;
  const [said, numbers] = [contentStems(text), numbersIn(text.toLowerCase())];
  return (
    support >= LEAST_SUPPORT &&
    !isOutsideProse(quote) &&
    !onlyMentions(text, statement) &&
    NEGATIVE.test(text) === NEGATIVE.test(claim) &&
    [...contentStems(value ?? '')].every((stem) => said.has(stem)) &&
    (claim.match(/\d+/g) ?? []).every((digits) => numbers.has(Number(digits)))
  );
}

/** "Porto won the cup" has the value of "Maya lives in Porto", and nothing that ties it to her or to the attribute. */
function onlyMentions(text: string, { claim, value }: Statement): boolean {
  if (value === undefined || !ENGLISH.test(text)) return false;
  return (
    !FIRST_PERSON.test(text) && !/\b(?:we|our|still)\b/i.test(text) && !names(text, without(claim, value))
  );
}
