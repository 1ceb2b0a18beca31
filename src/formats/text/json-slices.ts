import { JSONParser, TokenType } from '@streamparser/json';
import { importLimits, mebi } from '../limits.js';
import { NOT_JSON, TOO_DEEP } from './json-extent.js';
import type { JsonRecord } from './json-records.js';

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
 * Reads a chat export that is one object, too large to hold or cut off. Each record is a chat with some
 * of its messages, and with the fields that stand before them.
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
      problem ??= `${mebi(importLimits.record / 4)} go by without a message`;
    if (problem || parser.isEnded) break;
  }
  if (depth > 0) yield { where: `message ${count + 1}`, problem: problem ?? CUT_OFF };
}
