// "Yes, do that" or "b" decides something only in the words of the turn before. So the selector reads that turn, with the
// reply as its lead, and marks the option that was accepted as a decision, and its topic as an open question.
import { wordsIn } from '../../../english/words.js';
import { turnedRound } from './complete-sentence.js';
import type { Selection } from './selection.js';
import type { Window } from './windows.js';

/** A longer message is a new request, and says what it decides in its own words. */
const MAX_REPLY_WORDS = 40;
/** A proposal closes its turn. */
const PROPOSAL_WORDS = 130;
/** Enough characters for that many words. */
const TAIL = 12 * PROPOSAL_WORDS;

export function proposalWindows(text: string, reply: string): Window[] {
  const lead = wordsIn(reply.slice(0, TAIL));
  const words = wordsIn(text, { start: Math.max(0, text.length - TAIL), end: text.length });
  if (lead.length > MAX_REPLY_WORDS || words.length === 0) return [];
  const shift = reply.length + 1;
  return [
    {
      lead: [
        { start: 0, end: 0, text: ' proposal' },
        ...lead.map(({ start, end, text }) => ({ start: start - shift, end: end - shift, text })),
      ],
      words: words.slice(-PROPOSAL_WORDS),
    },
  ];
}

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
