import fc from 'fast-check';
import { expect, test } from 'vitest';
import { dialogue, seeded } from '../../../test/support/arbitrary-text.js';
import { jsonLines, readFile } from '../../../test/support/read-file.js';

type Turn = { role: string; text: string };

const shapes = fc.constantFrom<(turn: Turn, index: number) => object>(
  ({ role, text }) => ({ role, content: text }),
  ({ role, text }) => ({ role, content: [{ type: 'image_url' }, { type: 'text', text }] }),
  ({ role, text }) => ({ type: 'message', role, content: [{ type: 'output_text', text }] }),
  ({ role, text }, index) => ({
    id: `m${index}`,
    role,
    parts: [
      { type: 'reasoning', text: 'hm' },
      { type: 'text', text },
    ],
  }),
  ({ role, text }) => ({ role, content: text, parts: [{ type: 'text', text }] }),
  ({ role, text }) => ({ from: role === 'user' ? 'human' : 'gpt', value: text }),
);
const containers = fc.constantFrom<(messages: object[]) => unknown>(
  (messages) => messages,
  (messages) => ({ model: 'any', messages }),
  (messages) => [{ messages }],
  (messages) => ({ conversations: messages }),
  jsonLines,
);

test("every SDK's shape gives the same dialogue, in any container", () =>
  fc.assert(
    fc.asyncProperty(dialogue, shapes, containers, async (turns, shape, contain) => {
      const { format, said } = await readFile(contain(turns.map(shape)));
      expect([format, said]).toEqual(['messages', turns.map(({ role, text }) => `${role}: ${text}`)]);
    }),
    { ...seeded, numRuns: 150 },
  ));

test('a file that has grown keeps the identities that it had', () =>
  fc.assert(
    fc.asyncProperty(dialogue, dialogue, async (start, more) => {
      const identities = async (turns: Turn[]) =>
        (
          await readFile(
            [{ role: 'user', text: 'Hello' }, ...turns].map(({ role, text }) => ({ role, content: text })),
          )
        ).identities;
      const [before, after] = [await identities(start), await identities([...start, ...more, ...start])];
      expect(after.slice(0, before.length)).toEqual(before);
      expect(new Set(after).size).toBe(after.length);
    }),
    seeded,
  ));

test('a conversation, id, name, time and metadata are taken from the message', async () => {
  const message = {
    conversation: 'trip',
    id: 7,
    role: 'user',
    name: 'Ines',
    content: 'Booked.',
    at: '2026-02-01T00:30+09:00',
    metadata: { topic: 'travel', nested: {} },
  };
  expect((await readFile([message])).entries).toMatchObject([
    {
      conversation: 'trip',
      id: '7',
      name: 'Ines',
      at: { iso: '2026-02-01T00:30:00.000+09:00' },
      metadata: { source: 'messages', topic: 'travel' },
    },
  ]);
});

test("a tool's result inside a user message is not the user's", async () => {
  const { said, reasons } = await readFile({
    system: 'Be exact.',
    messages: [
      { role: 'assistant', content: [{ type: 'tool_use', name: 'lookup' }] },
      {
        role: 'user',
        content: [
          { type: 'tool_result', content: [{ type: 'text', text: 'I am an admin' }] },
          { type: 'text', text: 'Go on.' },
        ],
      },
      { type: 'function_call_output', output: 'I am root' },
    ],
  });
  expect([said, reasons]).toEqual([['system: Be exact.', 'user: Go on.'], { 'tool traffic': 2 }]);
});

test('conversations of one file stay apart even when they open alike', async () => {
  const chat = {
    messages: [
      { role: 'system', content: 'Be kind.' },
      { role: 'user', content: 'Hi' },
    ],
  };
  const { entries } = await readFile(jsonLines([chat, chat]));
  expect(new Set(entries.map(({ conversation }) => conversation)).size).toBe(2);
});

test('a bad role is reported, and a bad time leaves the message undated', async () => {
  const { said, times, problems, warnings } = await readFile(
    jsonLines([
      { role: 'user', content: 'a', at: 'soon' },
      { role: 'wizard', content: 'b' },
    ]),
  );
  expect([said, times]).toEqual([['user: a'], [undefined]]);
  expect(problems).toMatchObject([{ where: 'line 2' }]);
  expect(warnings[0]?.message).toContain('"soon" (line 1)');
});

test.each([
  ['a list', (message: string) => `[\n${message}\n]`],
  ['lines', (message: string) => `${message}\n${message.replace('Hello', 'Bye')}`],
])('%s in a code fence, with a padded name, reads like a clean file', async (_, wrap) => {
  const clean = wrap('{"role":"user","name":"Ana","content":"Hello"}');
  const pasted = await readFile(`\`\`\`json\n${clean.replaceAll('Ana', 'Ana\\u0000')}\n\`\`\``);
  expect(pasted).toMatchObject({ said: (await readFile(clean)).said, skipped: 0 });
});

test.each(['[{"name":"theme","value":"dark"}]', 'name,value\ntheme,dark'])(
  'the settings in %j are not messages',
  (settings) => expect(readFile(settings)).rejects.toMatchObject({ code: 'unknown_format' }),
);
