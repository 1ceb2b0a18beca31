import type { NewCandidate } from '../../../../memory/records/candidate.js';
import type { Statement } from '../../../../memory/records/statement.js';
import { ungrounded } from '../../../../memory/rules/grounding.js';
import { contentStems } from '../../../../memory/text/locate-span.js';
import { isFirstHand, speakerOf } from '../briefing.js';
import type { Checker } from './checker.js';
import { findQuote, type Quote, spansOf } from './evidence.js';
import { lookUp, Rejection } from './rejection.js';
import { ENGLISH, FIRST_PERSON, NEGATIVE, names, without } from './wording.js';

/** The share of a claim's words that a repeat must have. One in two lets "enjoy olives" repeat "likes olives". */
const LEAST_SUPPORT = 0.5;

/** A confirmation comes without evidence, and counts only where the host finds a person saying the same. */
export async function checkConfirmation(checker: Checker, shownId: string): Promise<NewCandidate> {
  const { id, statement } = lookUp(checker.briefing.memories, shownId, 'id');
  const quotes: Quote[] = [];
  for (const passage of [...checker.briefing.passages.values()].filter(isFirstHand)) {
    const quote = findQuote(statement.claim, passage);
    if (quote && repeats(quote, statement) && !(await checker.doubt(statement, quote, true)))
      quotes.push(quote);
  }
  const [first, ...others] = quotes;
  if (!first) throw new Rejection('no person says it again in these episodes');
  return {
    producer: 'extractor',
    // These words are a new occasion: they don't repeat the date or the change that first came with the claim.
    draft: {
      ...statement,
      marksChange: undefined,
      ...(statement.kind !== 'event' && { validAt: undefined, precision: undefined }),
    },
    evidence: spansOf({ stated: [first, ...others], context: [] }),
    confirms: id,
  };
}

/** A difference in negation, number, date or name rules out a repeat. */
function repeats({ text, support, passage }: Quote, statement: Statement): boolean {
  const { claim, value } = statement;
  const said = contentStems(text);
  const { at } = passage.episode;
  return (
    support >= LEAST_SUPPORT &&
    !onlyMentions(text, statement) &&
    NEGATIVE.test(text) === NEGATIVE.test(claim) &&
    [...contentStems(value ?? '')].every((stem) => said.has(stem)) &&
    ungrounded(claim, { texts: [text, speakerOf(passage)], saidAt: at ? [at] : [] }).length === 0
  );
}

/** "Porto won the cup" has the value of "Maya lives in Porto", and nothing that ties it to her or to the attribute. */
function onlyMentions(text: string, { claim, value }: Statement): boolean {
  if (value === undefined || !ENGLISH.test(text)) return false;
  return (
    !FIRST_PERSON.test(text) && !/\b(?:we|our|still)\b/i.test(text) && !names(text, without(claim, value))
  );
}
