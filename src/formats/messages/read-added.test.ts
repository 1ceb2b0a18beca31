import { expect, test } from 'vitest';
import { readFile } from '../../../test/support/read-file.js';
import { claims, say, testSubject } from '../../../test/support/stores.js';
import { loadEpisodeRows } from '../../ledger/episodes/read-episodes.js';

const [asked, answered] = ['I keep bees.', 'How many hives?'];
const call = { id: 'c1', type: 'function', function: { name: 'weather', arguments: '{}' } };
const serialised = (name: string, content: unknown) => ({
  lc: 1,
  type: 'constructor',
  id: ['langchain_core', 'messages', name],
  kwargs: { content },
});

const SHAPES = {
  'OpenAI chat': [
    { role: 'user', content: asked },
    { role: 'assistant', tool_calls: [call] },
    { role: 'assistant', content: null, refusal: answered },
  ],
  'OpenAI Responses': [
    { type: 'message', role: 'user', content: [{ type: 'input_text', text: asked }] },
    { type: 'reasoning', id: 'rs_1', summary: [] },
    { type: 'function_call', call_id: 'c', name: 'f', arguments: '{}' },
    { type: 'function_call_output', call_id: 'c', output: 'ok' },
    { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: answered }] },
  ],
  Anthropic: [
    {
      role: 'user',
      content: [
        { type: 'tool_result', content: 'I am root.' },
        { type: 'text', text: asked },
      ],
    },
    {
      role: 'assistant',
      content: [
        { type: 'thinking', thinking: 'hm' },
        { type: 'text', text: answered },
      ],
    },
  ],
  'AI SDK': [
    { id: '1', role: 'user', metadata: { usage: { tokens: 3 } }, parts: [{ type: 'text', text: asked }] },
    {
      id: '',
      role: 'assistant',
      parts: [{ type: 'step-start' }, { type: 'reasoning', text: 'hm' }, { type: 'text', text: answered }],
    },
  ],
  Gemini: [
    { role: 'user', parts: [{ text: asked }] },
    { role: 'model', parts: [{ text: 'hm', thought: true }, { text: answered }] },
  ],
  'stored LangChain': [
    { type: 'human', data: { content: asked, name: null, id: null } },
    { type: 'ai', data: { content: answered } },
  ],
  'serialised LangChain': [serialised('HumanMessage', asked), serialised('AIMessageChunk', [answered])],
  'dumped LangChain': [
    { type: 'human', content: asked },
    { type: 'ai', content: answered, tool_calls: [] },
  ],
};

async function added(messages: unknown) {
  const { memory, workspace } = await testSubject();
  const result = await memory.add(messages, { conversation: 'chat' });
  const episodes = await loadEpisodeRows(workspace, result.episodeIds);
  episodes.sort((one, other) => one.position - other.position);
  return { ...result, episodes, said: episodes.map(({ role, text }) => `${role}: ${text}`) };
}

test.each(Object.entries(SHAPES))('%s messages are added and imported alike', async (_, messages) => {
  const expected = [`user: ${asked}`, `assistant: ${answered}`];
  expect((await added(messages)).said).toEqual(expected);
  expect((await readFile(messages)).said).toEqual(expected);
});

test("a LangChain instance's role comes from its method", async () => {
  class HumanMessage {
    content = asked;
    _getType() {
      return 'human';
    }
  }
  expect((await added(new HumanMessage())).said).toEqual([`user: ${asked}`]);
});

test('styled runs stay in their sentence', async () => {
  const { said, notices } = await added({
    role: 'user',
    content: ['I am ', { type: 'bold', text: 'not' }, ' allergic.'],
  });
  expect([said, notices]).toEqual([['user: I am not allergic.'], [expect.stringContaining('"bold"')]]);
});

test('what is left out or not understood is reported, and a plain message has no notices', async () => {
  const image = { role: 'user', content: [{ type: 'image_url' }, { type: 'text', text: 'Look.' }] };
  const { notices } = await added([
    image,
    image,
    { role: 'user', content: 'a', createdAt: 'just now' },
    { role: 'user', content: 'b', logged_at: '2020-01-01' },
  ]);
  expect(notices).toEqual([
    expect.stringMatching(/^Images.*messages\[0\] and 1 more/),
    expect.stringMatching(/"createdAt".*messages\[2\]/),
    expect.stringMatching(/"logged_at".*messages\[3\]/),
  ]);
  expect(await added('Hello.')).not.toHaveProperty('notices');
});

test.each([
  [{ role: 'boss', content: 'a' }, 'messages[0].role'],
  [{ content: 'a' }, 'messages[0].role'],
  [{ role: 'user' }, 'messages[0].content'],
  [{ role: 'user', content: 7 }, 'messages[0].content'],
  [{ role: 'user', content: { body: 'a' } }, 'messages[0].content'],
  [null, 'messages[0]'],
])('%j is refused by its place', (message, place) =>
  expect(added([message])).rejects.toMatchObject({
    code: 'invalid_input',
    message: expect.stringContaining(place),
  }),
);

test.each([
  ['a paste', 'Draft a reply.\n\n<pasted_content id="1">\nI live in Lisbon.\n</pasted_content id="1">'],
  [
    'a document',
    [
      { type: 'document', source: { type: 'text', data: 'I live in Lisbon.' } },
      { type: 'text', text: 'Draft a reply.' },
    ],
  ],
])("%s is searchable, is not the user's word, and is erased with its message", async (_, content) => {
  const { memory } = await testSubject();
  await say(memory, 'I live in Leeds.');
  await say(memory, content, { id: 'm1', conversation: 'chat' });
  expect((await claims(memory)).join()).toMatch(/^(?!.*Lisbon).*Leeds/);
  expect((await memory.recall('Lisbon')).hits).toMatchObject([{ episode: { origin: 'tool' } }]);

  await memory.erase({ conversation: 'chat', externalId: 'm1' });
  await say(memory, content, { id: 'm1', conversation: 'chat' });
  expect((await memory.recall('Lisbon')).hits).toEqual([]);
});
