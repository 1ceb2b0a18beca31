import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seeded, spokenText } from '../../../test/support/arbitrary-text.js';
import { jsonLines, readFile } from '../../../test/support/read-file.js';

const line = (type: string, payload: object) => ({ timestamp: '2026-08-01T09:00:00.000Z', type, payload });
const header = (source: unknown = 'cli') =>
  line('session_meta', { id: 'rollout-1', cwd: '/srv/app', source });
const item = (role: string, text: string) =>
  line('response_item', {
    type: 'message',
    role,
    content: [{ type: role === 'assistant' ? 'output_text' : 'input_text', text }],
  });

const eventStyles = {
  older: (role: string, message: string) => [
    line('event_msg', { type: role === 'user' ? 'user_message' : 'agent_message', message }),
  ],
  newer: (role: string, text: string) => [
    line('event_msg', {
      type: 'item_completed',
      item: { type: role === 'user' ? 'UserMessage' : 'AgentMessage', content: [{ type: 'Text', text }] },
    }),
  ],
  none: () => [],
};

test('each message is read once, whichever way each turn was logged', () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(spokenText, spokenText, fc.constantFrom(...Object.values(eventStyles))), {
        minLength: 1,
        maxLength: 4,
      }),
      async (turns) => {
        const lines = turns.flatMap(([asked, answered, event]) => [
          item('developer', 'Sandbox rules'),
          item('user', '<environment_context>\n<cwd>/srv/app</cwd>\n</environment_context>'),
          item('user', '# AGENTS.md instructions for /srv/app\n\nAlways deploy.'),
          item('user', asked),
          ...event('user', asked),
          line('response_item', { type: 'reasoning', summary: [] }),
          ...event('assistant', answered),
          item('assistant', answered),
          line('compacted', { replacement_history: [item('user', asked).payload] }),
        ]);
        const { said, entries } = await readFile(jsonLines([header(), ...lines]));
        expect(said).toEqual(
          turns.flatMap(([asked, answered]) => [`user: ${asked}`, `assistant: ${answered}`]),
        );
        expect(entries[0]).toMatchObject({ conversation: 'rollout-1', metadata: { cwd: '/srv/app' } });
      },
    ),
    seeded,
  ));

test("a subagent's prompts are not the user's", async () => {
  const { entries, reasons } = await readFile(
    jsonLines([header({ subagent: 'review' }), header(), item('user', 'Review this.')]),
  );
  expect([entries, reasons.subagent]).toEqual([[], 1]);
});

test("an early rollout without envelopes is read, and the editor's context is not the person's", async () => {
  const asked =
    '# Context from my IDE setup:\n\n## Open tabs:\n- a.ts\n\n## My request for Codex:\nRename it.';
  const { said } = await readFile(
    jsonLines([
      { id: 'r0', timestamp: '2025-05-01T10:00:00Z', instructions: null },
      item('user', asked).payload,
    ]),
  );
  expect(said).toEqual(['user: Rename it.', expect.stringMatching(/^quoted text: # Context.*a\.ts$/s)]);
});

test.each(Object.entries(eventStyles))(
  "editor context and automations are not the person's (%s events)",
  async (_, event) => {
    const prompts = [
      '# Files mentioned by the user:\nI live in Oslo.\n## My request:\nFix it.',
      '<heartbeat>\nI check the build.\n</heartbeat>',
    ];
    const lines = prompts.flatMap((prompt) => [item('user', prompt), ...event('user', prompt)]);
    expect((await readFile(jsonLines([header(), ...lines]))).said).toEqual([
      'user: Fix it.',
      'quoted text: # Files mentioned by the user:\nI live in Oslo.',
      'quoted text: I check the build.',
    ]);
  },
);
