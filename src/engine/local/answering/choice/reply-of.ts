import { describeDate } from '../../../../english/dates.js';
import { toMs } from '../../../../memory/time.js';
import type { OutputOf } from '../../../operations.js';
import type { Candidate } from '../candidates/candidate.js';
import { isAssumed } from '../candidates/date-candidates.js';
import { LIMITS } from '../weights.js';

/** The answer that these parts make. A value is given alone unless one that disputes it is at least as recent. */
export function replyOf(parts: [Candidate, ...Candidate[]], candidates: Candidate[]): OutputOf<'answer'> {
  const [best] = parts;
  const { item, signals } = best.sentence;
  const opponents = (item.disputes ?? [])
    .flatMap((id) => candidates.find(({ sentence }) => sentence.item.id === id) ?? [])
    .filter(
      ({ text, sentence }) =>
        text !== best.text && !((toMs(sentence.item.date) ?? Number.NaN) < (toMs(item.date) ?? Number.NaN)),
    );
  const isTorn = parts.length === 1 && opponents.length > 0;
  const given = isTorn ? [best, ...opponents] : parts;
  const texts = given.map(({ text }) => text);

  const { reading = LIMITS.sure * signals.context } = best.signals;
  const sureness = Math.min(1, Math.max(0, reading / LIMITS.sure));
  const isUnsure = isAssumed(best) || (item.disputes ?? []).length > 0;
  return {
    rationale: rationaleOf(given),
    answer: isTorn ? `${texts.join(' or ')} (disputed)` : texts.join(', '),
    citations: [...new Set(given.map(({ sentence }) => sentence.item.id))],
    confidence: Math.round((isUnsure ? 25 : 50) * (signals.context + sureness)) / 100,
    abstain: false,
  };
}

function rationaleOf(given: Candidate[]): string {
  const [best] = given as [Candidate];
  const { date, outdated, disputes = [] } = best.sentence.item;
  if (disputes.length > 0) return 'Statements about this conflict, and none is known to replace another.';
  if (given.length > 1) return `Gathered from ${given.length} statements.`;
  if (isAssumed(best)) return 'No date was named, so this is the day on which it was told.';
  const source = `From what was said${date ? ` on ${describeDate({ first: date, precision: 'day' })}` : ''}`;
  return outdated ? `${source}, which no longer holds.` : `${source}.`;
}
