import type { LanguageModelV3Prompt } from '@ai-sdk/provider';

export interface OllamaMessage {
  role: string;
  content: string;
  tool_calls?: { function: { name: string; arguments: unknown } }[];
  tool_name?: string;
}

export function ollamaMessages(prompt: LanguageModelV3Prompt): OllamaMessage[] {
  return prompt.flatMap(({ role, content }): OllamaMessage[] => {
    if (typeof content === 'string') return [{ role, content }];
    if (role === 'tool') {
      return content
        .filter((part) => part.type === 'tool-result')
        .map(({ toolName, output }) => {
          const value = 'value' in output ? output.value : output;
          return {
            role,
            tool_name: toolName,
            content: typeof value === 'string' ? value : JSON.stringify(value),
          };
        });
    }
    const text = content.map((part) => (part.type === 'text' ? part.text : '')).join('');
    const calls = content.flatMap((part) =>
      part.type === 'tool-call' ? [{ function: { name: part.toolName, arguments: part.input } }] : [],
    );
    return [{ role, content: text, ...(calls.length > 0 && { tool_calls: calls }) }];
  });
}
