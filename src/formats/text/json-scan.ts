import { JSONParser, TokenType } from '@streamparser/json';
import { printParseErrorCode, visit } from 'jsonc-parser';
import { formatMib, importLimits } from '../limits.js';
import type { JsonRecord } from './json-records.js';

export const TOO_DEEP = `it is nested deeper than the limit of ${importLimits.nesting.toLocaleString('en')} levels`;
export const TOO_MANY = `it has more values than the limit of ${importLimits.values.toLocaleString('en')}`;
export const NOT_JSON = 'it is not valid JSON';

/** Where a value ends, why it can't be read, or undefined if the text stops before it does. */
export type Extent = { end: number } | { problem: string; read?: number } | undefined;

/** Errors within one value, after which the brackets still balance. */
const LOCAL_FAULTS = new Set([
  'InvalidNumberFormat',
  'UnexpectedEndOfNumber',
  'ValueExpected',
  'InvalidUnicode',
  'InvalidEscapeCharacter',
  'InvalidCharacter',
]);

/** What Python writes for a number that isn't finite. The parser reads the sign of `-Infinity` as a separate token. */
const NON_NUMBER = /^(?:NaN|Infinity|-)$/;

/** Thrown to stop the parser, which has no other way to stop before the end of the text. */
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
    // At the end of the text, the parser closes every open value with a token of no length.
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

/** Where messengers keep their messages: in one chat, or in each chat of an account. */
const PATHS = ['$.messages.*', '$.*.list.*.messages.*'];

const DEPTH_STEPS: Partial<Record<TokenType, number>> = {
  [TokenType.LEFT_BRACE]: 1,
  [TokenType.LEFT_BRACKET]: 1,
  [TokenType.RIGHT_BRACE]: -1,
  [TokenType.RIGHT_BRACKET]: -1,
};

export const CUT_OFF = 'the file ends in the middle of it';

/**
 * Streams a chat export that is one object, and is either too large for a record or cut off. Each record is a chat with
 * some of its messages, and with the fields that came before them in the file.
 */
export async function* readSlices(chunks: AsyncIterable<string>): AsyncGenerator<JsonRecord> {
  const parser = new JSONParser({ paths: PATHS, stringBufferSize: 64 * 1024 });
  const slices = new Map<object, unknown[]>();
  let [count, held, depth] = [0, 0, 0];
  let problem: string | undefined;
  parser.onError = () => {
    problem ??= NOT_JSON;
  };
  parser.onToken = ({ token }) => {
    depth += DEPTH_STEPS[token] ?? 0;
    if (depth > importLimits.nesting) problem ??= TOO_DEEP;
  };
  parser.onValue = ({ parent, stack }) => {
    const chat = stack.at(-1)?.value;
    if (problem || !chat || !Array.isArray(parent)) return;
    const message = parent.pop();
    if (!slices.get(chat)?.push(message)) slices.set(chat, [message]);
    held = 0;
  };

  for await (const chunk of chunks) {
    held += chunk.length;
    parser.write(chunk);
    for (const [chat, messages] of slices) {
      yield { where: `message ${count + 1} or after`, value: { ...chat, messages } };
      count += messages.length;
    }
    slices.clear();
    if (held > importLimits.record / 4)
      problem ??= `${formatMib(importLimits.record / 4)} go by without a message`;
    if (problem || parser.isEnded) break;
  }
  if (depth > 0) yield { where: `message ${count + 1}`, problem: problem ?? CUT_OFF };
}
