import type { TranscriptPage } from '../transcript.js';

/**
 * Pages a transcript that is rewritten as it goes on, and so has no byte to start from. The cursor is the time of
 * the last prompt, whose turn may not be over.
 */
export function timedPage(
  all: TranscriptPage['events'],
  from: number,
): Pick<TranscriptPage, 'events' | 'cursor'> {
  const timeOf = (event?: { at?: string }): number => Date.parse(event?.at ?? '') || from;
  const events = all.filter((event) => timeOf(event) >= from);
  return {
    events,
    cursor: timeOf(events.findLast((event) => event.type === 'message' && event.role === 'user')),
  };
}
