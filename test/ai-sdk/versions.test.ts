import { createAnthropic } from '@ai-sdk/anthropic';
import * as sdk6 from 'ai';
import * as sdk7 from 'ai-7';
import { createAnthropic as createAnthropic7 } from 'ai-7-anthropic';
import { describe, expect, it } from 'vitest';
import { memoryMiddleware, memoryTools, withMemory } from '../../src/integrations/ai-sdk/index.js';
import { anthropicMessage, serve, thinkingClaude } from '../support/provider-servers.js';
import { testSubject } from '../support/stores.js';

const PNG = Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex');
const PATIENT = { timeoutMs: 60_000, consolidate: false };

/** A whole message as Anthropic streams it. */
function streamed({ body: { content, stop_reason, usage } }) {
  const deltasOf = ({ type, text, thinking, signature, input }) =>
    ({
      text: [{ type: 'text_delta', text }],
      thinking: [
        { type: 'thinking_delta', thinking },
        { type: 'signature_delta', signature },
      ],
      tool_use: [{ type: 'input_json_delta', partial_json: JSON.stringify(input) }],
    })[type];
  const events = [
    { type: 'message_start', message: { usage } },
    ...content.flatMap((block, index) => [
      { type: 'content_block_start', index, content_block: { ...block, input: {} } },
      ...deltasOf(block).map((delta) => ({ type: 'content_block_delta', index, delta })),
      { type: 'content_block_stop', index },
    ]),
    { type: 'message_delta', delta: { stop_reason }, usage },
    { type: 'message_stop' },
  ];
  const body = events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');
  return { headers: { 'content-type': 'text/event-stream' }, body };
}

describe.each([
  { version: 6, sdk: sdk6, create: createAnthropic },
  { version: 7, sdk: sdk7, create: createAnthropic7 },
])('AI SDK $version', ({ sdk, create }) => {
  const claudeAt = (baseURL) => create({ baseURL, apiKey: 'none' })('claude-haiku-4-5');
  const wrappers = {
    withMemory: (model, memory) => withMemory(model, memory, PATIENT),
    memoryMiddleware: (model, memory) =>
      sdk.wrapLanguageModel({ model, middleware: memoryMiddleware(memory, PATIENT) }),
  };

  it.each(Object.keys(wrappers))('%s passes an image on beside what it recalls', async (wrapper) => {
    const { memory } = await testSubject();
    await memory.remember('The dog is called Pretzel.');
    const { url, requests } = await serve(() => anthropicMessage([{ type: 'text', text: 'Yes.' }]));
    const content = [
      { type: 'text', text: 'Is this the dog?' },
      { type: 'file', data: PNG, mediaType: 'image/png' },
    ];
    await sdk.generateText({
      model: wrappers[wrapper](claudeAt(url), memory),
      messages: [{ role: 'user', content }],
    });
    expect(requests[0].body.messages[0].content).toMatchObject([
      { text: expect.stringContaining('Pretzel') },
      { text: 'Is this the dog?' },
      { source: { media_type: 'image/png', data: PNG.toString('base64') } },
    ]);
  });

  it.each(['generateText', 'streamText'])(
    '%s replays reasoning that is bound to its prefix',
    async (call) => {
      const { store, memory } = await testSubject();
      await memory.remember('Deploys happen on Tuesdays.');
      const think = thinkingClaude((_, index) =>
        index === 1
          ? [{ type: 'tool_use', id: 'toolu_1', name: 'recall', input: { query: 'deploys' } }]
          : [{ type: 'text', text: 'Deploys are weekly.' }],
      );
      const { url, requests } = await serve((request, index) => {
        const answer = think(request, index);
        return request.body.stream && !answer.status ? streamed(answer) : answer;
      });

      const messages = [];
      // The third request continues a tool loop. Each is made as by a new process, from a saved transcript.
      for (const content of ['When are deploys?', 'Check the deploys.', undefined, 'And deploys in May?']) {
        if (content) messages.push({ role: 'user', content });
        const { response } = await sdk[call]({
          model: wrappers.withMemory(claudeAt(url), memory),
          tools: memoryTools(store, { subject: 'tester' }),
          messages,
        });
        messages.push(...JSON.parse(JSON.stringify((await response).messages)));
      }
      const blocks = requests[3].body.messages.flatMap(({ content }) => content);
      expect(blocks.filter(({ type }) => type === 'thinking')).toHaveLength(3);
      expect(blocks.find(({ type }) => type === 'tool_result').content).toContain('Tuesdays');
      expect(blocks.at(-2).text).toContain('Tuesdays');
    },
  );
});
