import { SedimentError } from '../../memory/errors.js';
import { shareEventLoop } from '../../storage/share-event-loop.js';
import { formatMib, importLimits } from '../limits.js';

export const TOO_LONG = `it is longer than the limit of ${formatMib(importLimits.record)}`;

export interface Line {
  number: number;
  /** Undefined for a line past the limit, which is dropped as it is read. */
  text: string | undefined;
}

export async function* readLines(
  chunks: AsyncIterable<string>,
  limit: number = importLimits.record,
): AsyncGenerator<Line> {
  let number = 0;
  let text: string | undefined = '';
  for await (const chunk of chunks) {
    for (const [index, piece] of chunk.split('\n').entries()) {
      if (index > 0) {
        await shareEventLoop();
        yield { number: ++number, text };
        text = '';
      }
      text = text === undefined || text.length + piece.length > limit ? undefined : text + piece;
    }
  }
  if (text !== '') yield { number: ++number, text };
}

/** Reads a text whole, or throws `limit_exceeded` with the message `tooLong`. */
export async function wholeText(
  chunks: Iterable<string> | AsyncIterable<string>,
  maxLength: number,
  tooLong: string,
): Promise<string> {
  let text = '';
  for await (const chunk of chunks) {
    text += chunk;
    if (text.length > maxLength) throw new SedimentError('limit_exceeded', tooLong);
  }
  return text;
}

/** For Markdown, which can't be read a line at a time. */
export async function allLines(chunks: Iterable<string> | AsyncIterable<string>): Promise<string[]> {
  return linesOf(await wholeText(chunks, importLimits.record, `As a note, ${TOO_LONG}.`));
}

export function linesOf(note: string): string[] {
  const lines = note.split('\n', importLimits.lines + 1);
  if (lines.length <= importLimits.lines) return lines;
  throw new SedimentError(
    'limit_exceeded',
    `A note may have ${importLimits.lines.toLocaleString('en')} lines. Split it.`,
  );
}
