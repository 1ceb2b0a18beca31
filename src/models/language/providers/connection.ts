import type {
  LanguageModelV2,
  LanguageModelV3,
  LanguageModelV3CallOptions,
  LanguageModelV3Content,
} from '@ai-sdk/provider';
import { messageOf } from '../../../memory/errors.js';
import type { CallError } from '../../remote/provider-errors.js';
import type { ExactPrompt } from '../language-model.js';
import type { AiSdkModel } from '../model-options.js';

export type ModelRequest = LanguageModelV3CallOptions & { exact?: ExactPrompt };

export interface Generation {
  content: LanguageModelV3Content[];
  finish: string;
  /** Undefined when the server doesn't say. */
  inputTokens: number | undefined;
  outputTokens: number | undefined;
}

/** Sends one request to one model. */
export type Connection = (request: ModelRequest) => Promise<Generation>;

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

/** A change to a request that some servers need. */
export interface Adaptation<Body> {
  /** Matches the error of a server that needs it, usually by the name of the parameter. */
  errorPattern: RegExp;
  /** Gives undefined when the request has nothing of the kind to change. */
  adapt(body: Body): Body | undefined;
}

/** Sends requests, and when a server refuses a parameter by name, retries with an adaptation and remembers it. */
export function adapting<Body>(
  adaptations: Adaptation<Body>[],
): <Result>(body: Body, send: (body: Body) => Promise<Result>) => Promise<Result> {
  const learned = new Set<Adaptation<Body>>();

  return async (original, send) => {
    const applied = new Set(learned);
    for (;;) {
      const body = [...applied].reduce((changed, { adapt }) => adapt(changed) ?? changed, original);
      try {
        const result = await send(body);
        // Remember adaptations only after a success, so that an unrelated error doesn't change later requests.
        for (const adaptation of applied) learned.add(adaptation);
        return result;
      } catch (error) {
        const { statusCode, responseBody = '' } = (error ?? {}) as CallError;
        const said = statusCode === 400 || statusCode === 422 ? `${messageOf(error)} ${responseBody}` : '';
        const remedy = adaptations.find(
          (adaptation) =>
            !applied.has(adaptation) && adaptation.errorPattern.test(said) && adaptation.adapt(body),
        );
        if (!remedy) throw error;
        applied.add(remedy);
      }
    }
  };
}
