import { is } from '../../../english/token.js';
import type { Frame } from '../meaning/frame.js';
import { nested, within, without } from '../meaning/term-sets.js';
import { termsOf } from '../meaning/terms.js';

/** Whether a claim names the other's value as the one that it gives up: "moved from Leeds to York". */
export function givesUp(later: Frame, earlier: Frame): boolean {
  if (later.former.length === 0 || !mayBeEndedBy(earlier, later) || !holds(earlier, later.former))
    return false;
  const [now] = later.slots;
  if (now && within(now.value, earlier.terms)) return false;
  if (now?.personal && earlier.slots[0]?.personal)
    return earlier.slots.some(({ attribute }) => attribute === now.attribute);
  if (now?.personal && !now.category) {
    // Moving from Leeds ends nothing else that is said of Leeds, but leaving Acme ends one's ties to it.
    const leavesEmployer =
      now.attribute === 'works_at' && earlier.slots.some(({ value }) => nested(value, later.former));
    if (!leavesEmployer) return false;
  }
  return later.time === 'plan' || (earlier.attitude && later.attitude) || shareContext(earlier, later);
}

/** An event stays true, a plan ends only a plan, and one may go on liking what one no longer has. */
function mayBeEndedBy(earlier: Frame, later: Frame): boolean {
  if (earlier.time === 'event' || later.time === 'event') return false;
  if (later.time === 'plan' && earlier.time !== 'plan') return false;
  return !earlier.attitude || later.attitude || earlier.slots.some(({ takes }) => takes === 'one');
}

function holds({ terms, slots }: Frame, former: string[]): boolean {
  return (
    within(former, [...terms, ...slots.flatMap(({ topic }) => topic)]) ||
    slots.some(({ value, type }) => type === 'name' && within(value, former))
  );
}

/** Both may name what the value belongs to, and then it must be the same. */
function shareContext(earlier: Frame, later: Frame): boolean {
  const dates = termsOf([...earlier.tokens, ...later.tokens].filter((token) => is(token, 'DATE')));
  const contextOf = ({ terms, slots }: Frame): string[] =>
    without(terms, [...later.former, ...slots.flatMap(({ value }) => value), ...dates]);
  return nested(contextOf(earlier), contextOf(later));
}
