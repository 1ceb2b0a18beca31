import { z } from 'zod';
import { type MessageReading, readMessage } from './read-message.js';

/** An item as an SDK holds it: OpenAI's, Anthropic's, Gemini's, the AI SDK's or LangChain's. */
export type SdkMessage = object;

export const sdkMessageSchema = z
  .looseObject({})
  .refine((value) => isReadable(readMessage(value)), { abort: true, error: 'must have a role and content' })
  .describe('An OpenAI Responses item, or an AI SDK, Gemini or LangChain message, as it is.');

export function isReadable({ role, hasContent, isMachinery }: MessageReading): boolean {
  return isMachinery || (role !== undefined && hasContent);
}
