import { type Clause, hasVerb, isProgressive, verbOf } from '../../../../english/clause.js';
import { headOf } from '../../../../english/noun-phrase.js';
import { preceding, says, type Token } from '../../../../english/token.js';
import { ACCUMULATING_VERBS } from '../../../../english/vocabulary/verbs.js';
import { isNameLike } from '../../../../english/word-classes.js';
import { isTimeType, measuresOf } from '../measures.js';
import { isPerson } from '../speaker.js';
import { termsOf } from '../terms.js';
import { type Reading, type Slot, slot, wordsAround } from './slot.js';

/** An amount or a time is the value of everything else in the clause. */
export function measureSlots(clause: Clause, reading: Reading): Slot[] {
  const { subject, rest, lead } = clause;
  const { transition } = reading;
  const measures = measuresOf([...rest, ...lead]);
  const topic = wordsAround(
    clause,
    reading,
    measures.flatMap(({ tokens }) => tokens),
  );
  const equates = hasVerb(clause, 'be');

  return measures.flatMap(({ type, tokens, value }) => {
    const datesTheChange = type === 'date' && transition && !transition.target.includes(tokens[0] as Token);
    if (datesTheChange) return [];
    const isSole = isTimeType(type)
      ? isSoleTime(clause, type)
      : isSoleAmount(clause, preceding(rest, tokens[0]));
    const head = equates ? headOf(subject) : undefined;
    const spare = equates || transition ? [] : termsOf(subject);
    return [slot(topic, tokens, isSole ? 'one' : 'several', { type, value, head, spare })];
  });
}

/** "The audit is on Friday" has one time. "X swims on Fridays" leaves room for Mondays. */
function isSoleTime(clause: Clause, type: string): boolean {
  const { subject, rest } = clause;
  if (says(rest[0], 'their the') || (type === 'clock' && !says(rest[0], 'a an'))) return true;
  if (says(subject[0], 'a an there')) return false;
  return isPerson(subject) ? subject.length > 1 && hasVerb(clause, 'be') : !hasVerb(clause, 'have');
}

/** Not "has a 2-year-old", "is reading 3 books" or "supports Node 20". */
function isSoleAmount(clause: Clause, before: Token | undefined): boolean {
  const isOneOfMany =
    ACCUMULATING_VERBS.has(verbOf(clause)) && !hasVerb(clause, 'need require') && isNameLike(before);
  return !says(before, 'a an') && !isProgressive(clause) && !isOneOfMany;
}
