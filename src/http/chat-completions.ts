import { createParser } from 'eventsource-parser';
import { applyEdits, modify } from 'jsonc-parser';
import { z } from 'zod';
import { parseFields } from '../formats/messages/fields.js';
import { type Turn, textOf } from '../integrations/chat-turns.js';

// The parts of OpenAI's Chat Completions format that the proxy reads. Validating a request is left to the upstream.

const contentSchema = z.union([
  z.string(),
  z.array(z.looseObject({ type: z.string(), text: z.string().optional() })),
]);

const messageSchema = z.object({
  role: z.string(),
  name: z.string().min(1).optional().catch(undefined),
  content: contentSchema.nullish(),
});
type ChatMessage = z.infer<typeof messageSchema>;

const requestSchema = z.object({ messages: z.array(messageSchema) });

const saidSchema = z.object({ content: contentSchema.nullish() }).nullish();
const replySchema = z.object({
  error: z.unknown().optional(),
  choices: z
    .array(
      z.object({
        index: z.number().nullish(),
        message: saidSchema,
        delta: saidSchema,
        finish_reason: z.string().nullish(),
      }),
    )
    .nullish(),
});

/** A chat request's messages. Empty if the body is not a chat request. */
export function messagesOf(body: unknown): ChatMessage[] {
  return requestSchema.safeParse(body).data?.messages ?? [];
}

/** What the user and the assistant said, without system prompts and tool traffic. */
export function spokenTurns(messages: ChatMessage[]): (Turn & { name?: string })[] {
  return messages.flatMap(({ role, name, content }) =>
    role === 'user' || role === 'assistant' ? { role, name, content: wordsOf(content) } : [],
  );
}

/**
 * Prepends recalled text to the user's latest message. The JSON is edited as text, since parsing it would round a
 * 64-bit seed.
 */
export function withRecalled(body: string, messages: ChatMessage[], text: string): string {
  const place = messages.findLastIndex(({ role }) => role === 'user');
  const content = messages[place]?.content;
  if (text === '' || !content) return body;
  const path = ['messages', place, 'content'];
  const edits =
    typeof content === 'string'
      ? modify(body, path, `${text}\n\n${content}`, {})
      : modify(body, [...path, 0], { type: 'text', text }, { isArrayInsertion: true });
  return applyEdits(body, edits);
}

/** The text of a whole reply's first choice. */
export function replyOf(json: string): string {
  return wordsOf(readChoice(json).choice?.message?.content);
}

/** Collects a streamed reply's first choice. The reader returns its text once it is complete, or '' after an error. */
export function replyReader(): (chunk: Uint8Array) => string | undefined {
  const decoder = new TextDecoder();
  let text = '';
  let reply: string | undefined;
  const parser = createParser({
    onEvent({ data }) {
      const { choice, error } = readChoice(data);
      text += wordsOf(choice?.delta?.content);
      if (error || choice?.finish_reason === 'error') reply ??= '';
      else if (choice?.finish_reason || data === '[DONE]') reply ??= text;
    },
  });
  return (chunk) => {
    if (reply === undefined) parser.feed(decoder.decode(chunk, { stream: true }));
    return reply;
  };
}

/** An upstream may send anything, such as `[DONE]`. Text that isn't JSON has no choice. */
function readChoice(json: string) {
  const { error, choices } = replySchema.safeParse(parseFields(json)).data ?? {};
  return { error, choice: choices?.find(({ index }) => !index) };
}

function wordsOf(content: ChatMessage['content']): string {
  return typeof content === 'string' ? content : textOf(content ?? []);
}
