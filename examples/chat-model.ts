import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { MockLanguageModelV3 } from 'ai/test';

const { CHAT_URL, CHAT_MODEL, CHAT_KEY } = process.env;

/** Needs no key: it replies with what it was sent, which shows what memory adds to a prompt. */
const parrot = new MockLanguageModelV3({
  async doGenerate({ prompt }) {
    const parts = prompt.findLast((message) => message.role === 'user')?.content ?? [];
    const heard = parts.map((part) => (part.type === 'text' ? part.text : '')).join('\n');
    return {
      content: [{ type: 'text', text: `I was sent:\n${heard}` }],
      finishReason: { unified: 'stop', raw: 'stop' },
      usage: {
        inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
        outputTokens: { total: 0, text: 0, reasoning: 0 },
      },
      warnings: [],
    };
  },
});

/** For a real model, set CHAT_URL (such as http://localhost:11434/v1), CHAT_MODEL and, if it needs one, CHAT_KEY. */
export const chatModel =
  CHAT_URL && CHAT_MODEL
    ? createOpenAICompatible({ name: 'chat', baseURL: CHAT_URL, apiKey: CHAT_KEY })(CHAT_MODEL)
    : parrot;
