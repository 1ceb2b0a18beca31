import { randomUUID } from 'node:crypto';
import type { LanguageModelV3Content, LanguageModelV3Prompt } from '@ai-sdk/provider';
import { z } from 'zod';
import { SedimentError } from '../../../memory/errors.js';
import { type Endpoint, traitsOf } from '../../remote/endpoint.js';
import { postJson } from '../../remote/post-json.js';
import {
  type Adaptation,
  adapting,
  type Connection,
  type Generation,
  type ModelRequest,
} from './connection.js';

const toolCallSchema = z.object({ function: z.object({ name: z.string(), arguments: z.unknown() }) });

const replySchema = z.object({
  message: z
    .object({
      content: z.string().nullish(),
      thinking: z.string().nullish(),
      tool_calls: z.array(toolCallSchema).nullish(),
    })
    .optional(),
  response: z.string().optional(),
  done: z.boolean().optional(),
  done_reason: z.string().optional(),
  prompt_eval_count: z.number().optional(),
  eval_count: z.number().optional(),
});

type OllamaRequest = ModelRequest & { raw?: boolean };

const ADAPTATIONS: Adaptation<OllamaRequest>[] = [
  {
    // A model that was imported without a thinking template can be sent the card's prompt already rendered.
    errorPattern: /does not support thinking/,
    adapt: (request) => (request.exact?.rendered ? { ...request, raw: true } : undefined),
  },
  {
    errorPattern: /\bformat\b|structured output/i,
    adapt: (request) => request.responseFormat && { ...request, responseFormat: undefined },
  },
];

/**
 * Ollama's native API. Its OpenAI-compatible one can't set the context size, and truncates long prompts without an error.
 * The `ollama` package is not used: it logs some errors to stdout, which carries MCP, and drops `Retry-After`.
 */
export function connectOllama(endpoint: Endpoint, contextTokens: number): Connection {
  const send = adapting(ADAPTATIONS);
  return (original) =>
    send(original, async (request) => {
      const path = request.raw ? '/api/generate' : '/api/chat';
      const body = requestBody(endpoint, contextTokens, request);
      const reply = replySchema.safeParse(await postJson(endpoint, path, body, request.abortSignal)).data;
      if (!reply || (reply.message === undefined && reply.response === undefined)) {
        throw new SedimentError('model_unavailable', `${endpoint.url} does not answer as Ollama does.`);
      }
      // An older server ignores `truncate: false`; a prompt that fills the window has been cut.
      const full = (reply.prompt_eval_count ?? 0) >= contextTokens - 1;
      return { ...generationOf(reply), ...(full && { finish: 'length' }) };
    });
}

function requestBody(endpoint: Endpoint, contextTokens: number, request: OllamaRequest): object {
  const { exact, responseFormat, tools } = request;
  const common = {
    model: endpoint.model,
    stream: false,
    truncate: false,
    shift: false,
    options: { num_ctx: contextTokens, num_predict: request.maxOutputTokens, temperature: 0 },
  };
  // Ollama penalises repeats by default, which would make decoding other than greedy.
  if (exact) Object.assign(common.options, { repeat_penalty: 1 });
  if (request.raw) return { ...common, raw: true, prompt: exact?.rendered };
  return {
    ...common,
    messages: ollamaMessages(request.prompt),
    think: exact?.templateArguments.enable_thinking === true || traitsOf(endpoint).leastThinking,
    format: responseFormat?.type === 'json' ? responseFormat.schema : undefined,
    tools: tools
      ?.filter((tool) => tool.type === 'function')
      .map(({ name, description, inputSchema }) => ({
        type: 'function',
        function: { name, description, parameters: inputSchema },
      })),
  };
}

function generationOf(reply: z.infer<typeof replySchema>): Generation {
  const { message } = reply;
  const content: LanguageModelV3Content[] = [
    { type: 'reasoning', text: message?.thinking ?? '' },
    { type: 'text', text: message?.content ?? reply.response ?? '' },
    ...(message?.tool_calls ?? []).map(({ function: call }) => ({
      type: 'tool-call' as const,
      toolCallId: randomUUID(),
      toolName: call.name,
      input: JSON.stringify(call.arguments ?? {}),
    })),
  ];
  return {
    content,
    finish: reply.done === false ? 'error' : (reply.done_reason ?? 'stop'),
    inputTokens: reply.prompt_eval_count,
    outputTokens: reply.eval_count,
  };
}

interface OllamaMessage {
  role: string;
  content: string;
  tool_calls?: { function: { name: string; arguments: unknown } }[];
  tool_name?: string;
}

function ollamaMessages(prompt: LanguageModelV3Prompt): OllamaMessage[] {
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
