import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import {
  cutOff,
  httpError,
  refusal,
  scriptedModel,
  silence,
  toolCalls,
} from '../../../test/support/scripted-model.js';
import type { AiSdkModel, ModelOptions } from './model-options.js';
import { openLanguageModel } from './open-language-model.js';

const call = {
  purpose: 'test',
  system: 'Reply in JSON.',
  user: 'Hello',
  schema: z.object({ ok: z.boolean() }),
};
const open = (model: AiSdkModel, options: ModelOptions = {}) => openLanguageModel(model, options)();

describe('a language model', () => {
  it.each([
    ['nonsense', 'model_output', 1, 'Bananas.'],
    ['JSON of the wrong shape', 'model_output', 1, { ok: 'yes' }],
    ['a refusal', 'model_output', 1, refusal()],
    ['a reply cut off by the limit, even if it parses', 'model_truncated', 1, cutOff('{"ok": true}')],
    ['half a reply that claims to be whole', 'model_truncated', 1, '{"ok": tr'],
    ['a prompt over the window', 'model_truncated', 1, httpError(400, 'maximum context length is 4096')],
    ['a bad key', 'model_denied', 1, httpError(401)],
    ['an unknown model', 'model_denied', 1, httpError(404)],
    ['a spent quota', 'model_denied', 1, httpError(429, 'You exceeded your current quota')],
    ['an empty account', 'model_denied', 1, httpError(400, 'Your credit balance is too low')],
    ['a lasting rate limit', 'model_unavailable', 3, httpError(429)],
    ['an overloaded server', 'model_unavailable', 3, httpError(529)],
    ['a refused request', 'model_unavailable', 1, httpError(400)],
    ["a provider's own bug", 'model_unavailable', 1, new RangeError('oops')],
  ])('reports %s as %s after %i tries', async (_case, code, tries, reply) => {
    const model = scriptedModel(() => reply);
    await expect(open(model).json(call)).rejects.toMatchObject({
      code,
      message: expect.stringContaining('scripted:model'),
    });
    expect(model.calls).toHaveLength(tries);
  });

  it('gets through a passing rate limit', async () => {
    const model = scriptedModel([httpError(429), httpError(503), { ok: true }]);
    expect(await open(model).json(call)).toEqual({ ok: true });
  });

  it('gives up at once when the server asks for a long wait', async () => {
    const model = scriptedModel(() =>
      Object.assign(httpError(429), { responseHeaders: { 'retry-after': '3600' } }),
    );
    await expect(open(model).json(call)).rejects.toMatchObject({ code: 'model_unavailable' });
    expect(model.calls).toHaveLength(1);
  });

  it('times out on a model that never answers, and cancels its request', async () => {
    const model = scriptedModel(silence);
    await expect(open(model, { modelTimeoutMs: 5 }).json(call)).rejects.toThrow(/timed out/);
    expect(model.calls.map(({ options }) => options.abortSignal?.aborted)).toEqual([true]);
  });

  it('stops when the caller cancels', async () => {
    const controller = new AbortController();
    const model = scriptedModel(() => {
      controller.abort();
      return silence();
    });
    await expect(open(model).json({ ...call, signal: controller.signal })).rejects.toMatchObject({
      code: 'aborted',
    });
  });

  it('sends no prompt that the window would cut', async () => {
    const model = scriptedModel([]);
    const asked = open(model, { modelContextTokens: 4096 }).json({ ...call, user: 'word '.repeat(4000) });
    await expect(asked).rejects.toMatchObject({ code: 'model_truncated' });
    expect(model.calls).toEqual([]);
  });

  it('takes a model of the previous SDK version', async () => {
    const older = (finishReason: string) => ({
      specificationVersion: 'v2',
      provider: 'older',
      modelId: 'model',
      doGenerate: async () => ({ content: [{ type: 'text', text: '{"ok":true}' }], finishReason, usage: {} }),
    });
    expect(await open(older('stop')).json(call)).toEqual({ ok: true });
    await expect(open(older('length')).json(call)).rejects.toMatchObject({ code: 'model_truncated' });
  });

  it('hands over broken tool arguments, but keeps them out of the history', async () => {
    const model = scriptedModel([toolCalls(['Look', { at: 1 }], ['Look', '{"at":'])]);
    const reply = await open(model).tools({ ...call, messages: [], tools: [] });
    expect(reply.toolCalls.map(({ input }) => input)).toEqual([{ at: 1 }, '{"at":']);
    expect(reply.message.content).toMatchObject([{ input: { at: 1 } }, { input: {} }]);
  });
});
