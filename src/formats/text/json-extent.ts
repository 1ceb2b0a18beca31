import { importLimits } from '../limits.js';

export const TOO_DEEP = `it is nested deeper than the limit of ${importLimits.nesting} levels`;
export const NOT_JSON = 'it is not valid JSON';

/** Where a value ends, why it can't be read, or undefined if the text stops before it does. */
export type Extent = { end: number } | { problem: string } | undefined;

const LANDMARK = /["{}[\],/]/g;
const NOT_SPACE = /\S/g;

/**
 * Finds the end of the object or array that opens at `start`, without building it. It checks just enough
 * of the grammar to stop close to a lost quote or bracket, and leaves the rest to `JSON.parse`.
 */
export function extentOfValue(text: string, start: number): Extent {
  const closers: string[] = [];
  let at = start;
  for (;;) {
    LANDMARK.lastIndex = at;
    if (!LANDMARK.test(text)) return undefined;
    at = LANDMARK.lastIndex;
    const mark = text[at - 1];
    if (mark === '{' || mark === '[') {
      if (closers.push(mark === '{' ? '}' : ']') > importLimits.nesting) return { problem: TOO_DEEP };
    } else if (mark === '}' || mark === ']') {
      if (closers.pop() !== mark) return { problem: NOT_JSON };
      if (closers.length === 0) return { end: at };
    } else if (mark === ',') {
      if (closers.at(-1) === '}' && !isNext(text, at, '"}/')) return { problem: NOT_JSON };
    } else {
      at = mark === '"' ? endOfString(text, at) : endOfComment(text, at);
      if (at === -1) return undefined;
      if (mark === '"' && !isNext(text, at, ',:]}/')) return { problem: NOT_JSON };
    }
  }
}

/** True at the end of the text too, since more may follow. */
function isNext(text: string, at: number, allowed: string): boolean {
  if (allowed.includes(text[at] ?? '')) return true;
  NOT_SPACE.lastIndex = at;
  return allowed.includes(NOT_SPACE.exec(text)?.[0] ?? '');
}

function endOfString(text: string, start: number): number {
  for (let quote = text.indexOf('"', start); quote !== -1; quote = text.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (text[quote - backslashes - 1] === '\\') backslashes += 1;
    if (backslashes % 2 === 0) return quote + 1;
  }
  return -1;
}

/** `start` is just after a slash. */
export function endOfComment(text: string, start: number): number {
  if (start === text.length) return -1;
  const closer = text[start] === '/' ? '\n' : text[start] === '*' ? '*/' : undefined;
  if (closer === undefined) return start;
  const at = text.indexOf(closer, start + 1);
  return at === -1 ? -1 : at + closer.length;
}
