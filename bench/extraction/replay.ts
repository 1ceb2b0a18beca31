import { createHash } from 'node:crypto';
import { existsSync, writeFileSync } from 'node:fs';
import { APICallError, type LanguageModelV3 } from '@ai-sdk/provider';
import { groupBy } from '../../src/memory/collections.js';
import { readJsonLines } from '../data/chat.js';

interface Prompt {
  /** A digest of the prompt, so that a reply answers these very words, and tells nothing of its scenario. */
  id: string;
  system: string;
  user: string;
}

/** Replies from a file, and the prompts that it doesn't answer yet. */
export class Replay {
  readonly #replies: Map<string, unknown>;
  readonly #unanswered = new Map<string, Prompt>();

  constructor(file: string) {
    const lines = existsSync(file) ? readJsonLines<{ id: string; reply: unknown }>(file) : [];
    this.#replies = new Map(lines.map(({ id, reply }) => [id, reply]));
  }

  /** A model for one scenario. It stops at its first unanswered prompt, since the later ones depend on that reply. */
  model(): LanguageModelV3 & { isWaiting: boolean } {
    const model: ReturnType<Replay['model']> = {
      specificationVersion: 'v3',
      provider: 'replay',
      modelId: 'file',
      supportedUrls: {},
      isWaiting: false,
      doStream: () => Promise.reject(new Error('A replay does not stream.')),
      doGenerate: async ({ prompt }) => {
        const [system = '', user = ''] = prompt.map(({ content }) =>
          typeof content === 'string'
            ? content
            : content.map((part) => ('text' in part ? part.text : '')).join(''),
        );
        const id = createHash('sha256').update(`${system}\0${user}`).digest('hex').slice(0, 8);
        const reply = this.#replies.get(id);
        if (reply === undefined || model.isWaiting) {
          if (!model.isWaiting) this.#unanswered.set(id, { id, system, user });
          model.isWaiting = true;
          throw new APICallError({
            message: 'No reply yet.',
            statusCode: 401,
            url: 'replay:',
            requestBodyValues: {},
          });
        }
        return {
          content: [{ type: 'text', text: typeof reply === 'string' ? reply : JSON.stringify(reply) }],
          finishReason: { unified: 'stop', raw: 'stop' },
          usage: {
            inputTokens: {
              total: undefined,
              noCache: undefined,
              cacheRead: undefined,
              cacheWrite: undefined,
            },
            outputTokens: { total: undefined, text: undefined, reasoning: undefined },
          },
          warnings: [],
        };
      },
    };
    return model;
  }

  /** Writes the unanswered prompts, with each system prompt once, and gives their number. */
  writePrompts(file: string): number {
    const prompts = [...this.#unanswered.values()].sort((a, b) => (a.id < b.id ? -1 : 1));
    const sections = [...groupBy(prompts, ({ system }) => system)].flatMap(([system, calls]) => [
      `======== SYSTEM PROMPT of the next ${calls.length} calls\n${system}`,
      ...calls.map(({ id, user }) => `======== CALL ${id}\n${user}`),
    ]);
    const preface =
      'Answer each call by itself, under the system prompt above it. Write one line for each: {"id": "CALL ID", "reply": {…}}';
    writeFileSync(file, `${[preface, ...sections].join('\n\n')}\n`);
    return prompts.length;
  }
}
