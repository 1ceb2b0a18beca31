import type { LanguageModelV3Prompt } from '@ai-sdk/provider';

export interface Turn {
  role: 'user' | 'assistant';
  content: string;
}

/** The text parts alone: reasoning, files and tool calls are not speech. */
export function textOf(parts: { type: string; text?: string }[]): string {
  return parts.flatMap(({ type, text }) => (type === 'text' && text ? text : [])).join('\n');
}

/** What the user and the assistant said, without system prompts and tool traffic. */
export function spokenTurns(prompt: LanguageModelV3Prompt): Turn[] {
  return prompt.flatMap((message) =>
    message.role === 'user' || message.role === 'assistant'
      ? { role: message.role, content: textOf(message.content) }
      : [],
  );
}

/** The user's latest messages, and what the assistant has said since, as it does between tool calls. */
export function latestExchange(turns: Turn[]): Turn[] {
  const lastAsked = turns.findLastIndex(({ role }) => role === 'user');
  return turns.slice(turns.findLastIndex(({ role }, index) => role !== 'user' && index < lastAsked) + 1);
}

/**
 * Puts recalled text at the head of the user's latest message. The turns before it stay as providers have cached
 * them, and what was recalled doesn't gain the authority of a system prompt.
 */
export function withRecalled(prompt: LanguageModelV3Prompt, text: string): LanguageModelV3Prompt {
  if (text === '') return prompt;
  const part = { type: 'text', text } as const;
  const place = prompt.findLastIndex(({ role }) => role === 'user');
  const message = prompt[place];
  if (message?.role !== 'user') return [...prompt, { role: 'user', content: [part] }];
  return prompt.with(place, { ...message, content: [part, ...message.content] });
}
