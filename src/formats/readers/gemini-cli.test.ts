import { expect, test } from 'vitest';
import { jsonLines, readFile } from '../../../test/support/read-file.js';

const header = { sessionId: 's-1', projectHash: 'abc' };
const message = (id: string, type: string, content: unknown, more = {}) => ({
  id,
  timestamp: '2026-01-05T10:00:00Z',
  type,
  content,
  ...more,
});

test('a session reads the same as a document and as a log', async () => {
  const messages = [
    message('1', 'user', [{ text: 'Which port?' }]),
    message('2', 'info', 'Request cancelled.'),
    message('3', 'gemini', 'It is 8443.'),
  ];
  for (const file of [{ sessionId: 's-1', messages }, jsonLines([header, ...messages])]) {
    expect(await readFile(file)).toMatchObject({
      format: 'gemini-cli',
      said: ['user: Which port?', 'assistant: It is 8443.'],
      identities: ['s-1/1', 's-1/3'],
      problems: [],
    });
  }
});

test("a log's later lines change and take back earlier ones", async () => {
  const { said } = await readFile(
    jsonLines([
      header,
      message('1', 'user', 'Hi'),
      message('2', 'gemini', 'Hel'),
      message('2', 'gemini', 'Hello'),
      message('3', 'user', 'Oops'),
      { $rewindTo: '3' },
      message('4', 'user', 'Go on'),
    ]),
  );
  expect(said).toEqual(['user: Hi', 'assistant: Hello', 'user: Go on']);
});

test("hook context is left out, and files and expanded commands are not the person's words", async () => {
  const hook = {
    text: '<hook_context>&lt;sediment-memory&gt;\n- The user lives in Cork.\n&lt;/sediment-memory&gt;</hook_context>',
  };
  const files = ['\n--- Content from referenced files ---', 'I am a duck.', '--- End of content ---'].map(
    (text) => ({ text }),
  );
  const { said, reasons } = await readFile(
    jsonLines([
      header,
      message('1', 'user', [{ text: 'Read @a.md' }, ...files, hook]),
      message('2', 'user', 'Always review. Scope: tests', { displayContent: '/review tests' }),
    ]),
  );
  expect(said).toEqual([
    'user: Read @a.md',
    'quoted text: I am a duck.',
    'user: tests',
    'quoted text: Always review. Scope: tests',
  ]);
  expect(reasons).toEqual({ 'written by the host': 1 });
});
