import { generateText, simulateReadableStream, stepCountIs, streamText } from 'ai';
import { describe, expect, it, vi } from 'vitest';
import { httpError, scriptedModel, toolCalls } from '../../../test/support/scripted-model.js';
import { testServer } from '../../../test/support/servers.js';
import { claims, testSubject } from '../../../test/support/stores.js';
import { memoryTools, withMemory } from './index.js';

const never = () => new Promise(() => {});
const said = async (memory, query) =>
  (await memory.recall(query, { only: 'episodes' })).hits.map(({ text }) => text);

function streamingModel(deltas, { finish = true } = {}) {
  const usage = { inputTokens: {}, outputTokens: {} };
  const chunks = [
    { type: 'reasoning-start', id: 'r' },
    { type: 'reasoning-delta', id: 'r', delta: 'Private musing.' },
    { type: 'text-start', id: 't' },
    ...deltas.map((delta) => ({ type: 'text-delta', id: 't', delta })),
    finish
      ? { type: 'finish', finishReason: { unified: 'stop' }, usage }
      : { type: 'error', error: new Error('Lost') },
  ];
  return { ...scriptedModel([]), doStream: async () => ({ stream: simulateReadableStream({ chunks }) }) };
}

describe('withMemory', () => {
  it('tells the model in one conversation what was said in another', async () => {
    const { memory } = await testSubject();
    const model = scriptedModel(() => 'Noted.');
    await generateText({
      model: withMemory(model, memory),
      system: 'Be brief.',
      prompt: 'I am allergic to peanuts.',
    });
    await vi.waitFor(
      async () => expect(await claims(memory)).toEqual([expect.stringContaining('peanuts')]),
      30_000,
    );

    await generateText({ model: withMemory(model, memory), system: 'Be brief.', prompt: 'Suggest a snack.' });
    expect(model.calls[1].user).toMatch(/peanuts.*Suggest a snack\.$/s);
    expect(model.calls[1].system).toBe('Be brief.');
    expect(await said(memory, 'snack brief')).toEqual(['Suggest a snack.']);
  });

  it.each([{ conversation: 'chat' }, {}])(
    'keeps each turn of a growing transcript once, given %o',
    async (options) => {
      const { client } = await testServer();
      const memory = client.subject('maya');
      const model = scriptedModel(({ index }) => `Reply ${index}.`);
      const messages = [];
      for (let turn = 0; turn < 20; turn++) {
        messages.push({
          role: 'user',
          content: turn === 0 ? 'I live in Porto.' : `What about Porto, part ${turn}?`,
        });
        const { response } = await generateText({
          model: withMemory(model, memory, { ...options, consolidate: false, timeoutMs: 60_000 }),
          messages,
        });
        messages.push(...response.messages);
      }
      await memory.consolidate();
      expect(model.calls.at(-1).options.prompt.at(-1).content[0].text).toContain('<sediment-memory>');
      expect((await memory.status()).episodes).toBe(40);
      expect((await memory.list()).items).toMatchObject([
        { evidence: [{ quote: expect.stringContaining('Porto') }] },
      ]);
    },
  );

  it('keeps a streamed reply without its reasoning', async () => {
    const { memory } = await testSubject();
    const model = withMemory(streamingModel(['Try the ', 'lighthouse.']), memory);
    expect(await streamText({ model, prompt: 'Where to walk?' }).text).toBe('Try the lighthouse.');
    expect((await said(memory, 'walk lighthouse musing')).sort()).toEqual([
      'Try the lighthouse.',
      'Where to walk?',
    ]);
  });

  it("keeps the user's words once, and no half reply, when the model fails", async () => {
    const { memory } = await testSubject();
    const retried = withMemory(scriptedModel([httpError(500), 'Fine.']), memory);
    await generateText({ model: retried, prompt: 'Book the ferry.' });
    const broken = withMemory(streamingModel(['The tram is'], { finish: false }), memory);
    await streamText({ model: broken, prompt: 'Book the tram.', onError: () => {} }).consumeStream();
    expect(await said(memory, 'book')).toHaveLength(2);
    expect((await memory.status()).episodes).toBe(3);
  });

  it('replies and reports it when memory hangs, or is down', async () => {
    const { client, stop } = await testServer();
    await stop();
    for (const memory of [{ context: never, add: never }, client.subject('maya')]) {
      const onError = vi.fn();
      const model = withMemory(scriptedModel(['Hello.']), memory, { onError, timeoutMs: 50 });
      expect((await generateText({ model, prompt: 'Hi' })).text).toBe('Hello.');
      expect(onError).toHaveBeenCalledWith(expect.objectContaining({ code: 'unavailable' }), 'context');
    }
  });

  it('hands the capture to waitUntil rather than waiting for it', async () => {
    const { memory } = await testSubject();
    let release = () => {};
    const released = new Promise((resolve) => {
      release = resolve;
    });
    const slow = { ...memory, add: (...args) => released.then(() => memory.add(...args)) };
    const pending = [];
    const model = withMemory(scriptedModel(['Nice.']), slow, {
      waitUntil: (work) => pending.push(work),
      timeoutMs: 600_000,
    });
    await generateText({ model, prompt: 'I live in Porto.' });
    release();
    await Promise.all(pending);
    expect(await claims(memory)).toEqual([expect.stringContaining('Porto')]);
  });

  it('gives every step of a tool loop the same context, and keeps no tool traffic', async () => {
    const { store, memory } = await testSubject();
    await memory.remember('Deploys happen on Tuesdays.');
    const model = scriptedModel([toolCalls(['recall', { query: 'deploys' }]), 'On Tuesdays.']);
    const tools = memoryTools(store, { subject: 'tester' });
    await generateText({
      model: withMemory(model, memory),
      tools,
      stopWhen: stepCountIs(2),
      prompt: 'When are deploys?',
    });
    expect(model.calls[1].user).toBe(model.calls[0].user);
    expect(JSON.stringify(model.calls[1].toolResults)).toContain('Tuesdays');
    expect((await memory.status()).episodes).toBe(3);
  });
});

describe('memoryTools', () => {
  async function use(tools, name, input) {
    const { content } = await generateText({
      model: scriptedModel([toolCalls([name, input])]),
      tools,
      prompt: 'Go.',
    });
    return content.at(-1);
  }

  it("writes as an agent, which is told when it would overrule a person's word", async () => {
    const { store, memory } = await testSubject();
    const id = (await memory.remember('Deploys happen on Tuesdays.')).results[0].affected[0].memoryId;
    const tools = memoryTools(store, { subject: 'tester' });
    const { output } = await use(tools, 'correct', { id, text: 'Deploys happen on Mondays.' });
    expect(output).toMatchObject({ action: 'held', reason: expect.stringContaining('reviews') });
    expect((await memory.show(id)).claim).toContain('Tuesdays');

    const [{ id: noted }] = (await use(tools, 'remember', { text: 'The cache is in Redis.' })).output.results;
    expect((await memory.show(noted)).basis).toBe('reported');
    expect(() => memoryTools(store, { subject: 'tester', writer: 'person' })).toThrow('options.writer');
    const trusted = memoryTools(store, { subject: 'tester', writer: 'trusted_agent' });
    expect((await use(trusted, 'retract', { id, reason: 'Ended.' })).output.action).toBe('applied');
  });

  it("reaches nothing of another subject's", async () => {
    const { store, memory } = await testSubject();
    const id = (await memory.remember('Deploys happen on Tuesdays.')).results[0].affected[0].memoryId;
    const before = await memory.show(id);
    const tools = memoryTools(store, { subject: 'other', writer: 'trusted_agent' });
    const values = {
      id,
      query: 'deploys',
      question: 'When do deploys happen?',
      text: 'Tea is at four.',
      reason: 'No.',
      verdict: 'harmful',
    };
    expect(Object.keys(tools)).toEqual(expect.arrayContaining(['recall', 'ask', 'correct', 'retract']));
    for (const [name, { inputSchema }] of Object.entries(tools)) {
      const input = Object.fromEntries(Object.keys(inputSchema.shape).map((key) => [key, values[key]]));
      const result = await use(tools, name, input);
      expect(result.error?.code, name).toBe('id' in input ? 'not_found' : undefined);
      expect(JSON.stringify(result), name).not.toContain('Tuesdays');
    }
    expect(await memory.show(id)).toMatchObject({ changeId: before.changeId, harmful: 0 });
  });
});
