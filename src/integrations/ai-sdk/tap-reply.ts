import type { LanguageModelV3StreamPart } from '@ai-sdk/provider';
import { textOf } from './prompt.js';

type Parts = ReadableStream<LanguageModelV3StreamPart>;

/** Passes a stream on unchanged, and calls `onEnd` once: with its text if it finished, and with none if it broke off. */
export function tapReply(stream: Parts, onEnd: (reply: string) => Promise<void>): Parts {
  const reader = stream.getReader();
  const blocks = new Map<string, string>();
  let ending: Promise<void> | undefined;
  const end = (finished: boolean): Promise<void> => {
    ending ??= onEnd(finished ? textOf([...blocks.values()].map((text) => ({ type: 'text', text }))) : '');
    return ending;
  };

  return new ReadableStream({
    async pull(controller) {
      const { done, value: part } = await reader.read().catch(async (error) => {
        await end(false);
        throw error;
      });
      if (done) {
        await end(false);
        return controller.close();
      }
      if (part.type === 'text-delta') blocks.set(part.id, (blocks.get(part.id) ?? '') + part.delta);
      if (part.type === 'finish') void end(part.finishReason.unified !== 'error');
      controller.enqueue(part);
    },
    cancel: async (reason) => void (await Promise.all([end(false), reader.cancel(reason)])),
  });
}
