const LIST_ITEM = /^\s*(?:[-*•+]|\d{1,3}[.)])\s/;
const LABELLED = /^\s*[*_]*[\p{L}\p{N}][\p{L}\p{N} _-]{0,30}[*_]*::?[*_]*\s/u;
const SENTENCE_END = /[.!?:;。！？][)"'”’*_`]*$|\\$/;
/** No sentence ends in one of these. */
const OPEN_ENDING = /(?:,|\b(?:the|a|an|of|to|in|on|at|for|with|and|or|my|our|is|are))$/;

/** Editors wrap at 60 columns or more, and a long word may leave a line some way short of that. */
const WRAPPED_LENGTH = { afterOpenEnding: 40, otherwise: 60 };

/**
 * Whether a line break only wraps a sentence, as an editor or a mail program does. `next` keeps its indentation.
 * In a typed message a small letter proves little, since people begin sentences with one.
 */
export function isHardWrap(line: string, next: string, { isTyped }: { isTyped: boolean }): boolean {
  const ending = line.slice(-20).trimEnd();
  if (LIST_ITEM.test(next) || LABELLED.test(next.slice(0, 80)) || SENTENCE_END.test(ending)) return false;
  const isHanging = /^\s/.test(next) && (LIST_ITEM.test(line.slice(0, 40)) || /^\s/.test(line));
  if (isHanging) return true;
  const isFull = line.length >= WRAPPED_LENGTH.otherwise;
  const beginsSmall = /^\s*(?!i\b)\p{Ll}/u.test(next);
  if (OPEN_ENDING.test(ending)) return !isTyped || line.length >= WRAPPED_LENGTH.afterOpenEnding;
  return isTyped ? isFull && beginsSmall : isFull || beginsSmall;
}
