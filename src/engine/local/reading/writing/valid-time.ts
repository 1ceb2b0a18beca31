import { type Clause, isReport, tokensOf } from '../../../../english/clause.js';
import { anySays, is, says, until } from '../../../../english/token.js';
import type { Draft } from '../../../../memory/records/statement.js';
import { formatInstant, parseInstant } from '../../../../memory/time.js';
import type { Frame } from '../../meaning/frame.js';
import { isStarting } from '../../meaning/framing/time.js';
import { dateIn } from './fix-dates.js';

/** When a claim happened or began. A date that is itself the value ("the audit is on 4 March") is neither. */
export function validTimeOf(
  clause: Clause,
  frame: Frame,
  said: string | undefined,
): Pick<Draft, 'validAt' | 'precision'> {
  const tokens = tokensOf(clause);
  const happened = isReport(clause) || isStarting(frame.clause);
  const isPersonalState = frame.time === 'state' && frame.slots.some(({ personal }) => personal);

  const at = until(tokens, (token, index) => {
    const [previous, next] = [tokens[index - 1], tokens[index + 1]];
    if (!is(token, 'DATE') || says(previous, 'to until till for by before')) return false;
    const follows =
      says(previous, 'from of') || anySays(tokens.slice(0, index).slice(-2), 'starting beginning');
    const isStart = follows && !says(next, 'to');
    return happened || says(previous, 'since') || (isStart && isPersonalState);
  });
  const date = tokens[at] && dateIn(clause, tokens[at], tokens[at - 1]);
  return date ? { validAt: midnightOf(date.first, said), precision: date.precision } : {};
}

/** The start of a day on the speaker's own clock. */
function midnightOf(date: string, said: string | undefined): string {
  const offsetMinutes = (said && parseInstant(said)?.offsetMinutes) || 0;
  return offsetMinutes === 0
    ? date
    : formatInstant({ ms: Date.parse(date) - offsetMinutes * 60_000, offsetMinutes });
}
