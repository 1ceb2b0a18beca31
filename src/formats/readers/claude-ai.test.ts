import fc from 'fast-check';
import { expect, test } from 'vitest';
import { dialogue, seeded } from '../../../test/support/arbitrary-text.js';
import { readFile } from '../../../test/support/read-file.js';

const chat = (messages: object[]) => [{ uuid: 'c1', name: '', chat_messages: messages }];

test('text blocks are read, and the flat text only when there are none', () =>
  fc.assert(
    fc.asyncProperty(dialogue, fc.boolean(), async (turns, blocks) => {
      const messages = turns.map(({ role, text }, index) => ({
        uuid: `m${index}`,
        sender: role === 'user' ? 'human' : role,
        ...(blocks
          ? {
              text: 'musing',
              content: [
                { type: 'thinking', thinking: 'musing' },
                { type: 'text', text },
              ],
            }
          : { text }),
      }));
      expect((await readFile(chat(messages))).said).toEqual(
        turns.map(({ role, text }) => `${role}: ${text}`),
      );
    }),
    seeded,
  ));

test('of several branches the newest is read', async () => {
  const root = '00000000-0000-4000-8000-000000000000';
  const turn = (uuid: string, parent: string, minute: number) => ({
    uuid,
    text: uuid,
    sender: parent === root ? 'human' : 'assistant',
    parent_message_uuid: parent,
    created_at: `2026-05-01T10:0${minute}:00Z`,
  });
  const { said } = await readFile(
    chat([
      turn('typo', root, 0),
      turn('what', 'typo', 1),
      turn('fixed', root, 2),
      turn('answer', 'fixed', 3),
    ]),
  );
  expect(said).toEqual(['user: fixed', 'assistant: answer']);
});

test('a blanked message is skipped, so it cannot replace an earlier import', async () => {
  const { entries, reasons } = await readFile(chat([{ uuid: 'm1', sender: 'human', text: '', content: [] }]));
  expect([entries, reasons]).toEqual([[], { 'no text': 1 }]);
});

test("Claude's notes are imported text, not the user's words", async () => {
  const { entries } = await readFile([
    {
      account_uuid: 'a',
      conversations_memory: '## Work\nShe edits maps.',
      project_memories: { p1: 'The atlas is due in May.' },
    },
  ]);
  expect(entries).toMatchObject([
    { origin: 'import', text: '# Work\n\nShe edits maps.', metadata: { heading: 'Work' } },
    { origin: 'import', text: 'The atlas is due in May.' },
  ]);
});

test('the manifest of an export says what to download', async () => {
  const manifest = {
    data_files: [{ filename: 'conversations-000.zip', export_url: 'https://claude.ai/export/1/download/2' }],
  };
  await expect(readFile(manifest)).rejects.toThrow('Download the ZIPs');
});
