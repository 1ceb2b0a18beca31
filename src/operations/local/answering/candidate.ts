import { toMs } from '../../../memory/time.js';
import type { Question } from './read-question.js';
import { termsOf } from './terms.js';
import { type Sentence, wantsHistory } from './weigh-sentences.js';
import { LIMITS, type Signals, scoreOf } from './weights.js';

/** Words that might be the answer. */
export interface Candidate {
  text: string;
  terms: string[];
  sentence: Sentence;
  /** Its own, beside those of its sentence. */
  signals: Signals;
  score: number;
}

export function candidateOf(text: string, sentence: Sentence, signals: Signals = {}): Candidate {
  return { text, terms: termsOf(text), sentence, signals, score: sentence.merit + scoreOf(signals) };
}

export function withSignals({ text, sentence, signals }: Candidate, more: Signals): Candidate {
  return candidateOf(text, sentence, { ...signals, ...more });
}

export function bestFirst(candidates: Candidate[]): Candidate[] {
  return candidates.toSorted((a, b) => b.score - a.score);
}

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
  return candidates.map((one) => (rivals.get(one) === favoured ? withSignals(one, { latest: true }) : one));
}
