import fc from 'fast-check';
import { expect, test } from 'vitest';
import { dialogue, seeded } from '../../../test/support/arbitrary-text.js';
import { readFile } from '../../../test/support/read-file.js';

function message(role: string, text: unknown, more = {}) {
  return { author: { role }, content: { content_type: 'text', parts: [text] }, ...more };
}

function conversation(messages: object[], more = {}) {
  const nodes = messages.map((each, index) => [
    `n${index + 1}`,
    { parent: `n${index}`, message: { create_time: 1_767_225_600.25 + index, ...each } },
  ]);
  return {
    id: 'c1',
    title: 'Garden',
    mapping: { n0: { parent: null, message: null }, ...Object.fromEntries(nodes) },
    ...more,
  };
}

test('a conversation keeps its words, order, ids and times, in a list or a wrapper', () =>
  fc.assert(
    fc.asyncProperty(dialogue, fc.boolean(), async (turns, wrapped) => {
      const conversations = [conversation(turns.map(({ role, text }) => message(role, text)))];
      const { format, said, entries } = await readFile(wrapped ? { conversations } : conversations);
      expect(format).toBe('chatgpt');
      expect(said).toEqual(turns.map(({ role, text }) => `${role}: ${text}`));
      expect(entries[0]).toMatchObject({
        conversation: 'c1',
        id: 'n1',
        at: { iso: '2026-01-01T00:00:00.250Z' },
        metadata: { title: 'Garden' },
      });
    }),
    seeded,
  ));

test('only the branch that the user last saw is read', async () => {
  const chat = conversation([message('user', 'Plant beans?'), message('assistant', 'In May.')]);
  chat.mapping.again = {
    parent: 'n1',
    message: message('assistant', 'In June.', { create_time: 1_767_230_000 }),
  };
  const newest = await readFile([chat]);
  expect(newest.said).toEqual(['user: Plant beans?', 'assistant: In June.']);
  expect(newest.reasons).toEqual({ 'abandoned branch': 1 });
  expect((await readFile([{ ...chat, current_node: 'n2' }])).said[1]).toBe('assistant: In May.');
});

test('a cycle or a missing parent loses no message', async () => {
  const chat = conversation([message('user', 'one'), message('assistant', 'two'), message('user', 'three')]);
  chat.mapping.n3.parent = 'gone';
  expect((await readFile([chat])).said).toHaveLength(3);
  chat.mapping.n3.parent = 'n2';
  chat.mapping.n1.parent = 'n3';
  expect((await readFile([{ ...chat, current_node: 'n3' }])).said).toHaveLength(3);
});

test('hidden context, tools, reasoning and citations are left out, and speech is kept', async () => {
  const voice = {
    content_type: 'multimodal_text',
    parts: [
      { content_type: 'image_asset_pointer' },
      { content_type: 'audio_transcription', text: 'Is this blight?' },
    ],
  };
  const { said } = await readFile([
    conversation([
      message('system', 'Be brief.'),
      message('user', 'Profile', { metadata: { is_visually_hidden_from_conversation: true } }),
      message('user', '', { content: { content_type: 'user_editable_context', user_profile: 'A gardener' } }),
      message('user', '', { content: voice }),
      message('assistant', 'Grows tomatoes.', { recipient: 'bio' }),
      message('tool', 'Saved.'),
      message('assistant', '', { content: { content_type: 'thoughts', thoughts: [] } }),
      message(
        'assistant',
        'Ask \ue200entity\ue202["place","Kew"]\ue201. \ue200cite\ue202turn0search1\ue201 Yes【3†source】.',
      ),
    ]),
  ]);
  expect(said).toEqual(['user: Is this blight?', 'assistant: Ask Kew. Yes.']);
});

test('a conversation marked do not remember is skipped, and one without a mapping is reported', async () => {
  const kept = conversation([message('user', 'kept')]);
  const { said, reasons, problems } = await readFile([
    conversation([message('user', 'private')], { id: 'c0', is_do_not_remember: true }),
    { id: 'c2', title: 'Lost' },
    kept,
  ]);
  expect(said).toEqual(['user: kept']);
  expect(reasons).toEqual({ 'marked do not remember': 1, damaged: 1 });
  expect(problems[0]?.where).toBe('record 2, line 1');
});
