import { getGlobalDispatcher, setGlobalDispatcher } from 'undici';
import { describe, expect, it, onTestFinished } from 'vitest';
import { z } from 'zod';
import { requestedReplySchema } from '../../src/consolidate/extraction/reply.js';
import { replySchemas } from '../../src/engine/model/prompter.js';
import type { ChatMessage, LanguageModel } from '../../src/models/language/language-model.js';
import { openLanguageModel } from '../../src/models/language/open-language-model.js';
import {
  anthropicMessage,
  anthropicRules,
  chatCompletion,
  failure,
  openAiRules,
  serve,
} from '../support/provider-servers.js';

const OK = '{"ok": true}';
const call = {
  purpose: 'test',
  system: 'Reply in JSON.',
  user: 'Hello',
  schema: z.object({ ok: z.boolean() }),
};
const open = (name: string, modelUrl: string, modelKey = 'test-key') =>
  openLanguageModel(name, { modelUrl, modelKey })();

const everySchema: [string, z.ZodType][] = Object.entries({
  ...replySchemas,
  extraction: requestedReplySchema,
});

/** Two turns of a tool loop, the second carrying the first one's result. */
async function toolRound(model: LanguageModel) {
  const tools = [
    { name: 'Look', description: 'Looks.', inputSchema: z.object({ at: z.string().max(5000) }) },
  ];
  const messages: ChatMessage[] = [{ role: 'user', content: [{ type: 'text', text: 'Go' }] }];
  const { message, toolCalls } = await model.tools({ ...call, messages, tools });
  messages.push(message, {
    role: 'tool',
    content: toolCalls.map(({ id, name }) => ({
      type: 'tool-result',
      toolCallId: id,
      toolName: name,
      output: { type: 'json', value: { seen: 1 } },
    })),
  });
  await model.tools({ ...call, messages, tools });
  return toolCalls;
}

describe('openai:', () => {
  it.each(everySchema)('is sent a strict schema for %s that it accepts', async (_name, requested) => {
    const { url, requests } = await serve(openAiRules(() => chatCompletion({ content: OK })));
    expect(await open('openai:gpt-5', url).json({ ...call, requested })).toEqual({ ok: true });
    expect(requests).toHaveLength(1);
  });

  it('treats a refusal as a failure', async () => {
    const { url } = await serve(openAiRules(() => chatCompletion({ content: null, refusal: `No. ${OK}` })));
    await expect(open('openai:gpt-5', url).json(call)).rejects.toThrow(/refused/);
  });

  it('keeps the key out of the error when a server echoes it', async () => {
    const { url } = await serve(() => failure(401, 'Incorrect API key provided: wrong-key'));
    await expect(open('openai:gpt-5', url, 'wrong-key').json(call)).rejects.toMatchObject({
      code: 'model_denied',
      message: expect.stringContaining('provided: [key]'),
    });
  });

  it('pauses on a 429 that means the quota is spent', async () => {
    const { url, requests } = await serve(() => failure(429, 'See your plan.', 'insufficient_quota'));
    await expect(open('openai:gpt-5', url).json(call)).rejects.toMatchObject({ code: 'model_denied' });
    expect(requests).toHaveLength(1);
  });

  it('runs a tool loop', async () => {
    const tool_calls = [{ id: 'c1', function: { name: 'Look', arguments: '{"at":"x"}' } }];
    const { url, requests } = await serve(openAiRules(() => chatCompletion({ tool_calls }, 'tool_calls')));
    expect(await toolRound(open('openai:gpt-5', url))).toEqual([
      { id: 'c1', name: 'Look', input: { at: 'x' } },
    ]);
    expect(requests[1]?.body.messages.at(-1)).toEqual({
      role: 'tool',
      tool_call_id: 'c1',
      content: '{"seen":1}',
    });
    expect(requests[0]?.body.tools[0].function.parameters.properties).toEqual({ at: { type: 'string' } });
  });
});

describe('what providers differ in', () => {
  it.each([
    ['openai:gpt-5.6-terra', ['none', 'none']],
    ['openai:unlisted', [undefined, 'none', 'none']],
  ])('%s is sent the reasoning effort that its tools need', async (name, efforts) => {
    const { url, requests } = await serve(({ body }) =>
      body.reasoning_effort === 'none'
        ? chatCompletion({ content: 'Done.' })
        : failure(400, 'Function tools with reasoning_effort are not supported'),
    );
    await toolRound(open(name, url));
    expect(requests.map(({ body }) => body.reasoning_effort)).toEqual(efforts);
  });

  it.each([
    ['openai:gpt-5', 429, { code: 'project_spend_limit_exceeded' }, 'model_denied'],
    ['openai:gpt-5', 400, { code: 'context_length_exceeded' }, 'model_truncated'],
    ['openai-compatible:llama', 400, { code: 400, type: 'exceed_context_size_error' }, 'model_truncated'],
    ['anthropic:claude-opus-4-7', 402, { type: 'billing_error' }, 'model_denied'],
    ['anthropic:claude-opus-4-7', 413, { type: 'request_too_large' }, 'model_truncated'],
    [
      'anthropic:claude-opus-4-7',
      429,
      { type: 'rate_limit_error', details: { error_code: 'enforced_spend_limit_reached' } },
      'model_denied',
    ],
  ])("%s's %i with %j is understood without its message", async (name, status, error, code) => {
    const { url, requests } = await serve(() => ({ status, body: { error: { message: '?', ...error } } }));
    await expect(open(name, url).json(call)).rejects.toMatchObject({ code });
    expect(requests).toHaveLength(1);
  });

  it('gpt-oss is asked to think a little, since it must', async () => {
    const { url } = await serve(({ body }) => ({
      body: { message: { content: body.think === 'low' ? OK : '' } },
    }));
    expect(await open('ollama:gpt-oss:20b', url).json(call)).toEqual({ ok: true });
  });

  it("Gemini's talk of a quota is a rate limit, with its wait in the body", async () => {
    const quota = (retryDelay: string) => {
      const error = {
        message: 'You exceeded your current quota',
        status: 'RESOURCE_EXHAUSTED',
        details: [{ retryDelay }],
      };
      return { status: 429, body: [{ error }] };
    };
    const script = [quota('0s'), chatCompletion({ content: OK }), quota('3600s')];
    const { url, requests } = await serve((_, index) => script[index]);
    const model = open('openai-compatible:gemini', url);
    expect(await model.json(call)).toEqual({ ok: true });
    await expect(model.json(call)).rejects.toMatchObject({ code: 'model_unavailable' });
    expect(requests).toHaveLength(3);
  });

  it.each([
    ['openai:gpt-5', chatCompletion({ content: OK })],
    ['anthropic:claude-opus-4-7', anthropicMessage([{ type: 'text', text: OK }])],
    ['ollama:qwen3', { body: { message: { content: OK } } }],
  ])("%s is not held to fetch's own time limits", async (name, answer) => {
    const original = getGlobalDispatcher();
    onTestFinished(() => setGlobalDispatcher(original));
    const limits = [];
    setGlobalDispatcher({
      dispatch(options, handler) {
        limits.push(options.headersTimeout, options.bodyTimeout);
        return original.dispatch(options, handler);
      },
    });
    expect(await open(name, (await serve(() => answer)).url).json(call)).toEqual({ ok: true });
    expect(limits).toEqual([0, 0]);
  });
});

describe('anthropic:', () => {
  const thinking = { type: 'thinking', thinking: 'Perhaps {"ok": false}', signature: 'signed' };

  it.each(everySchema)(
    'is sent a schema for %s that it accepts, and read by block type',
    async (_name, requested) => {
      const { url, requests } = await serve(
        anthropicRules(() => anthropicMessage([thinking, { type: 'text', text: OK }])),
      );
      expect(await open('anthropic:claude-opus-4-7', url).json({ ...call, requested })).toEqual({ ok: true });
      expect(requests).toMatchObject([{ body: { output_config: { format: { type: 'json_schema' } } } }]);
    },
  );

  it.each([
    ['refusal', 'model_output'],
    ['max_tokens', 'model_truncated'],
  ])('fails on the stop reason %s, which comes with HTTP 200', async (stop, code) => {
    const { url } = await serve(anthropicRules(() => anthropicMessage([{ type: 'text', text: OK }], stop)));
    await expect(open('anthropic:claude-opus-4-7', url).json(call)).rejects.toMatchObject({ code });
  });

  it('sends signed thinking back in a tool loop', async () => {
    const use = { type: 'tool_use', id: 'c1', name: 'Look', input: { at: 'x' } };
    const { url, requests } = await serve(
      anthropicRules(() => anthropicMessage([thinking, use], 'tool_use')),
    );
    await toolRound(open('anthropic:claude-opus-4-7', url));
    expect(requests[1]?.body.messages[1].content).toMatchObject([thinking, use]);
  });
});

describe('openai-compatible:', () => {
  it('turns thinking off, and reads a reply that was filed under reasoning', async () => {
    const { url, requests } = await serve(() => chatCompletion({ content: '', reasoning_content: OK }));
    expect(await open('openai-compatible:local', url).json(call)).toEqual({ ok: true });
    expect(requests[0]?.body).toMatchObject({
      chat_template_kwargs: { enable_thinking: false },
      response_format: { type: 'json_schema', json_schema: { name: 'reply' } },
    });
  });

  it('adapts to each parameter that a server refuses by name, and remembers', async () => {
    const { url, requests } = await serve(({ body }) => {
      if (body.chat_template_kwargs) return failure(400, 'Unknown field: chat_template_kwargs');
      if (body.max_tokens) return failure(400, "Use 'max_completion_tokens' instead of 'max_tokens'");
      if (body.response_format.type !== 'json_object') return failure(422, 'response_format is unavailable');
      return chatCompletion({ content: OK });
    });
    const model = open('openai-compatible:strict', url);
    await model.json(call);
    expect(requests).toHaveLength(4);
    await model.json(call);
    expect(requests).toHaveLength(5);
    expect(requests[4]?.body.max_completion_tokens).toBe(model.outputTokens);
  });

  it('reports a page that is not the API', async () => {
    const { url } = await serve(() => ({ body: '<html>Welcome</html>' }));
    await expect(open('openai-compatible:local', url).json(call)).rejects.toMatchObject({
      code: 'model_unavailable',
    });
  });
});

describe('ollama:', () => {
  it('sets the window and forbids silent truncation', async () => {
    const { url, requests } = await serve(() => ({ body: { message: { content: OK }, done: true } }));
    await open('ollama:qwen3:8b', url).json(call);
    expect(requests[0]).toMatchObject({
      path: '/api/chat',
      body: {
        model: 'qwen3:8b',
        stream: false,
        truncate: false,
        shift: false,
        think: false,
        format: { type: 'object' },
        options: { num_ctx: 16_384, num_predict: 4_096 },
      },
    });
  });

  it('distrusts a reply to a prompt that filled the window', async () => {
    const { url } = await serve(() => ({ body: { message: { content: OK }, prompt_eval_count: 16_384 } }));
    await expect(open('ollama:qwen3', url).json(call)).rejects.toMatchObject({ code: 'model_truncated' });
  });

  it('runs a tool loop', async () => {
    const tool_calls = [{ function: { name: 'Look', arguments: { at: 'x' } } }];
    const { url, requests } = await serve(() => ({ body: { message: { content: '', tool_calls } } }));
    await toolRound(open('ollama:qwen3', url));
    expect(requests[1]?.body.messages.slice(2)).toEqual([
      { role: 'assistant', content: '', tool_calls },
      { role: 'tool', tool_name: 'Look', content: '{"seen":1}' },
    ]);
  });
});
