// "Yes, do that" or "b" decides something only in the words of the turn before. So the selector reads that turn, with the
// reply as its lead, and marks the option that was accepted as a decision, and its topic as an open question.
import { turnedRound } from './complete-sentence.js';
import type { Selection } from './selection.js';

/** The one option that the reply most surely accepts, with its topic. */
export function acceptedOption(marked: Selection[]): Selection[] {
  const [option] = marked
    .filter(({ kind }) => kind !== 'open_question')
    .sort((a, b) => b.confidence - a.confidence);
  if (!option) return [];
  const topic = marked.findLast(({ kind, end }) => kind === 'open_question' && end <= option.start);
  return [
    {
      ...option,
      kind: 'decision',
      flags: ['work'],
      attribute: undefined,
      words: turnedRound(`Decided${topic ? ` (${topic.words})` : ''}: ${option.words}`),
      borrowed: topic ? [{ start: topic.start, end: topic.end }] : [],
    },
  ];
}
