import { toMs } from '../../../memory/time.js';
import type { OutputOf } from '../../operations.js';
import { describeDate } from '../dates/describe-date.js';
import { isAssumed } from './answer-when.js';
import type { Candidate } from './candidate.js';
import { consensus } from './choose-spans.js';

/** The reader's signal on a plain question about a plain sentence. */
const SURE_READING = 2;

/** The answer that these parts make. A value is given alone unless one that disputes it is at least as recent. */
export function replyOf(parts: [Candidate, ...Candidate[]], candidates: Candidate[]): OutputOf<'answer'> {
  const [best] = parts;
  const { item, signals } = best.sentence;
  const opponents = (item.disputes ?? [])
    .flatMap((id) => consensus(candidates.filter(({ sentence }) => sentence.item.id === id)) ?? [])
    .filter(
      ({ text, sentence }) =>
        text !== best.text && !((toMs(sentence.item.date) ?? Number.NaN) < (toMs(item.date) ?? Number.NaN)),
    );
  const isTorn = parts.length === 1 && opponents.length > 0;
  const given = isTorn ? [best, ...opponents] : parts;
  const texts = given.map(({ text }) => text);

  const reading = Math.min(
    1,
    Math.max(0, Number(best.signals.reader ?? SURE_READING * signals.context) / SURE_READING),
  );
  const isUnsure = isAssumed(best) || (item.disputes ?? []).length > 0;
  return {
    rationale: rationaleOf(given),
    answer: isTorn ? `${texts.join(' or ')} (disputed)` : texts.join(', '),
    citations: [...new Set(given.map(({ sentence }) => sentence.item.id))],
    confidence: Math.round((isUnsure ? 25 : 50) * (signals.context + reading)) / 100,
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
