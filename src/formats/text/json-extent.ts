import { printParseErrorCode, visit } from 'jsonc-parser';
import { importLimits } from '../limits.js';

export const TOO_DEEP = `it is nested deeper than the limit of ${importLimits.nesting.toLocaleString('en')} levels`;
export const TOO_MANY = `it has more values than the limit of ${importLimits.values.toLocaleString('en')}`;
export const NOT_JSON = 'it is not valid JSON';

/** Where a value ends, why it can't be read, or undefined if the text stops before it does. */
export type Extent = { end: number } | { problem: string; read?: number } | undefined;

/** Faults within one value, after which the brackets are still in step. */
const LOCAL_FAULTS = new Set([
  'InvalidNumberFormat',
  'UnexpectedEndOfNumber',
  'ValueExpected',
  'InvalidUnicode',
  'InvalidEscapeCharacter',
  'InvalidCharacter',
]);

/** What Python writes for a missing number. The parser takes a sign for a symbol of its own. */
const NON_NUMBER = /^(?:NaN|Infinity|-)$/;

/** Thrown to stop the parser, which has no other way to leave a text unfinished. */
const STOP = Symbol('stop');

/** Finds the end of the object or array that opens the text, without building it. */
export function extentOfValue(text: string): Extent {
  let extent: Extent;
  let [depth, values] = [0, 0];
  const stop = (found: Extent): never => {
    extent = found;
    throw STOP;
  };
  const count = (): void => {
    if (++values > importLimits.values) stop({ problem: TOO_MANY });
  };
  const begin = (offset: number): void =>
    ++depth > importLimits.nesting ? stop({ problem: TOO_DEEP, read: offset }) : count();
  const end = (offset: number, length: number): void => {
    // The parser also ends what is open when the text does, with a token of no length.
    if (--depth === 0) stop(length > 0 ? { end: offset + length } : undefined);
  };
  const onError = (code: number, offset: number, length: number): void => {
    if (offset + length >= text.length) stop(undefined);
    const isLocal =
      LOCAL_FAULTS.has(printParseErrorCode(code)) || NON_NUMBER.test(text.slice(offset, offset + length));
    if (!isLocal) stop({ problem: NOT_JSON });
  };
  try {
    const visitor = {
      onObjectBegin: begin,
      onArrayBegin: begin,
      onObjectEnd: end,
      onArrayEnd: end,
      onLiteralValue: count,
      onError,
    };
    visit(text, visitor, { allowTrailingComma: true });
  } catch (error) {
    if (error !== STOP) throw error;
  }
  return extent;
}
