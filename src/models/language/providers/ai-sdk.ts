import type { LanguageModelV2, LanguageModelV3 } from '@ai-sdk/provider';
import type { AiSdkModel } from '../model-options.js';
import type { Connection } from './connection.js';

/**
 * Calls a provider's model directly. The SDK's `generateText` would add its own retries, and print warnings
 * to a stdout that may be carrying JSON.
 */
export function connectAiSdk(given: AiSdkModel): Connection {
  const model = given as LanguageModelV3;
  return async ({ exact, ...request }) => {
    const result = await model.doGenerate({
      ...request,
      ...(exact && {
        temperature: 0,
        providerOptions: {
          [model.provider.split('.')[0] ?? '']: { chat_template_kwargs: exact.templateArguments },
        },
      }),
    });
    const { content, finishReason, usage } = result;
    if (given.specificationVersion === 'v2') {
      const older = result as unknown as Awaited<ReturnType<LanguageModelV2['doGenerate']>>;
      const { inputTokens, outputTokens } = older.usage;
      return { content, finish: older.finishReason, inputTokens, outputTokens };
    }
    return {
      content,
      finish: finishReason.unified,
      inputTokens: usage?.inputTokens?.total,
      outputTokens: usage?.outputTokens?.total,
    };
  };
}
