import { wantsHistory } from '../../../../english/question-form.js';
import { toMs } from '../../../../memory/time.js';
import { type Candidate, candidateOf } from '../candidates/candidate.js';
import type { Question } from '../read-question.js';
import { LIMITS } from '../weights.js';

/** Where texts match a question about equally, they are tellings of one thing, and time decides between them. */
export function withRecency(question: Question, candidates: Candidate[]): Candidate[] {
  const changes = question.outlook !== 'past' || question.form === 'amount' || question.firstPerson;
  if (!changes || question.wantsSeveral || question.dates.length > 0) return candidates;
  const sound = candidates.filter(
    ({ sentence: { signals }, signals: { doubt } }) => !signals.foreign && !signals.untrusted && !doubt,
  );
  const coverage = ({ sentence: { signals } }: Candidate): number => signals.sentence + signals.context;
  const floor = LIMITS.rival * Math.max(...sound.map(coverage));
  const rivals = new Map(
    sound.filter((one) => coverage(one) >= floor).map((one) => [one, toMs(one.sentence.item.date)]),
  );
  const times = [...new Set(rivals.values())].flatMap((time) => time ?? []).sort((a, b) => a - b);
  if (times.length < 2) return candidates;
  const favoured = wantsHistory(question) ? times[0] : times.at(-1);
  return candidates.map((one) =>
    rivals.get(one) === favoured
      ? candidateOf(one.text, one.sentence, { ...one.signals, latest: true })
      : one,
  );
}
