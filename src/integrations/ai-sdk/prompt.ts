import type {
  LanguageModelV3Message,
  LanguageModelV3Prompt,
  SharedV3ProviderMetadata,
} from '@ai-sdk/provider';
import { type Turn, textOf } from '../chat-turns.js';

/** What the user and the assistant said, without system prompts and tool traffic. */
export function spokenTurns(prompt: LanguageModelV3Prompt): Turn[] {
  return prompt.flatMap((message) =>
    message.role === 'user' || message.role === 'assistant'
      ? { role: message.role, content: textOf(message.content) }
      : [],
  );
}

/**
 * Puts recalled text at the head of the user's latest message, where it doesn't gain the authority of a system prompt.
 * An earlier message gets back the text that it had only if signed reasoning depends on that.
 */
export function withRecalled(prompt: LanguageModelV3Prompt, text: string): LanguageModelV3Prompt {
  const latest = prompt.findLastIndex(({ role }) => role === 'user');
  if (latest < 0)
    return text === '' ? prompt : [...prompt, { role: 'user', content: [{ type: 'text', text }] }];
  return prompt.map((message, place) => {
    if (message.role !== 'user') return message;
    const recalled = place === latest ? text : boundTo(prompt, place);
    return recalled
      ? { ...message, content: [{ type: 'text', text: recalled }, ...message.content] }
      : message;
  });
}

/**
 * Claude signs its reasoning together with all that came before, and refuses a transcript in which that has changed.
 * So signed reasoning carries what was recalled for it. The SDK hands a part's metadata back as its options.
 */
export function bindRecalled<Part extends { type: string }>(part: Part, recalled: string): Part {
  const { providerMetadata = {} } = part as { providerMetadata?: SharedV3ProviderMetadata };
  const isSigned = Object.values(providerMetadata).some((data) => data?.signature || data?.redactedData);
  if (!part.type.startsWith('reasoning') || !isSigned) return part;
  return { ...part, providerMetadata: { ...providerMetadata, sediment: { recalled } } };
}

/** What was recalled for the user's message at this place, if the reasoning in the reply to it is bound to that. */
export function boundTo(prompt: LanguageModelV3Prompt, place: number): string | undefined {
  for (let next = place + 1; next < prompt.length && prompt[next]?.role !== 'user'; next++) {
    const { role, content } = prompt[next] as LanguageModelV3Message;
    for (const { providerOptions } of role === 'assistant' ? content : []) {
      const recalled = providerOptions?.sediment?.recalled;
      if (typeof recalled === 'string') return recalled;
    }
  }
  return undefined;
}
