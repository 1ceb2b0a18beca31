import { APICallError, type LanguageModelV3, type LanguageModelV3CallOptions } from '@ai-sdk/provider';

export interface ScriptedCall {
  /** 0 for the first call. */
  index: number;
  system: string;
  /** The first user message. */
  user: string;
  /** Outputs of the tool results so far, oldest first. */
  // biome-ignore lint/suspicious/noExplicitAny: scripts reach into whatever the tools returned
  toolResults: any[];
  options: LanguageModelV3CallOptions;
}

/** A reply with more to it than text. */
class Turn {
  constructor(
    readonly text: string,
    readonly finish: 'stop' | 'length' | 'content-filter' | 'tool-calls',
    readonly calls: [name: string, input: unknown][] = [],
  ) {}
}

/** A string is sent as it is, an Error is thrown, and any other object is sent as JSON. */
export type Reply = string | Error | Turn | object;
export type Script = (call: ScriptedCall) => Reply | Promise<Reply>;

export const toolCalls = (...calls: [name: string, input: unknown][]) => new Turn('', 'tool-calls', calls);
export const cutOff = (text: string) => new Turn(text, 'length');
export const refusal = () => new Turn('I cannot help with that.', 'content-filter');
export const silence = () => new Promise<Reply>(() => {});

/** What a provider throws. It asks for no wait before a retry, so tests stay quick. */
export const httpError = (statusCode: number, message = 'Scripted failure') =>
  new APICallError({
    message,
    statusCode,
    url: 'scripted:',
    requestBodyValues: {},
    responseHeaders: { 'retry-after': '0' },
  });

/** An AI SDK model that follows a script: a function, or a list of replies and functions used once each. */
export function scriptedModel(
  script: Script | (Reply | Script)[],
): LanguageModelV3 & { calls: ScriptedCall[] } {
  const calls: ScriptedCall[] = [];
  return {
    specificationVersion: 'v3',
    provider: 'scripted',
    modelId: 'model',
    supportedUrls: {},
    calls,
    doStream: () => Promise.reject(new Error('The scripted model does not stream.')),
    async doGenerate(options) {
      const call = describeCall(calls.length, options);
      calls.push(call);
      const step = Array.isArray(script) ? script[call.index] : script;
      if (step === undefined) throw new Error(`The script has no reply for call ${call.index + 1}.`);
      const reply = await (typeof step === 'function' ? step(call) : step);
      if (reply instanceof Error) throw reply;

      const turn = reply instanceof Turn ? reply : new Turn(asText(reply), 'stop');
      return {
        content: [
          { type: 'text', text: turn.text },
          ...turn.calls.map(([toolName, input], index) => ({
            type: 'tool-call' as const,
            toolCallId: `call-${call.index}-${index}`,
            toolName,
            input: asText(input),
          })),
        ],
        finishReason: { unified: turn.finish, raw: turn.finish },
        usage: {
          inputTokens: { total: 100, noCache: 100, cacheRead: 0, cacheWrite: 0 },
          outputTokens: { total: 10, text: 10, reasoning: 0 },
        },
        warnings: [],
      };
    },
  };
}

function asText(value: unknown) {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

function describeCall(index: number, options: LanguageModelV3CallOptions): ScriptedCall {
  const { prompt } = options;
  const user = prompt.find((message) => message.role === 'user');
  return {
    index,
    system: prompt.find((message) => message.role === 'system')?.content ?? '',
    user: user?.content.map((part) => (part.type === 'text' ? part.text : '')).join('') ?? '',
    toolResults: prompt
      .flatMap((message) => (message.role === 'tool' ? message.content : []))
      .flatMap((part) => (part.type === 'tool-result' && 'value' in part.output ? [part.output.value] : [])),
    options,
  };
}
