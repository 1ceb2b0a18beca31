import { expect, test } from 'vitest';
import { type Pumped, slowTexts } from '../../../test/support/growth.js';
import { readFile } from '../../../test/support/read-file.js';
import { hasCode } from '../../memory/errors.js';

const PIECES = [
  ...[
    ' ',
    '\n',
    'a',
    'a\n',
    '"',
    '",',
    '\\',
    '[',
    '{"a":',
    '/*',
    '//\n',
    '> ',
    '>\na\n',
    '- ',
    '- a\n  b\n',
    '# a\n',
    '`',
    '|a\n|-\n',
    '---\n',
    '<!--',
    '\u200e',
  ],
  ...[
    '<',
    '<@',
    '<a ',
    '<pasted_content id="1">',
    '<heartbeat>',
    '<details type="a"',
    '<private>a</private>b\n',
    '## My request:\n',
    'a.b (',
    ': ',
  ],
];

const FILES: Record<string, (text: string) => unknown> = {
  'any.txt': (text) => text,
  'plain.txt': (text) => text,
  'note.md': (text) => text,
  'properties.md': (text) => `---\nauthor: ${text}\n---\n`,
  'table.csv': (text) => `speaker,text\nRui,${text}`,
  'chat.txt': (text) => `20/03/2026, 09:15 - Rui: ${text}`,
  'broken.json': (text) => `[{"role":"user","content":"a"},${text}`,
  'messages.json': (content) => [{ role: 'user', content }],
  'codex.jsonl': (text) => ({ type: 'event_msg', payload: { type: 'user_message', message: `# ${text}` } }),
  'slack.json': (text) => [{ type: 'message', ts: '1741943000.000100', user: 'U1', text }],
  'open-webui.json': (content) => ({ chat: { messages: [{ role: 'assistant', content }] } }),
};

test.each(Object.entries(FILES))(
  'reading %s takes linear time',
  async (name, fileWith) => {
    const read = (text: string) =>
      readFile(fileWith(text), { name, format: name === 'plain.txt' ? 'text' : undefined }).catch((error) => {
        if (!hasCode(error, 'unknown_format', 'invalid_input', 'limit_exceeded')) throw error;
      });
    expect(
      await slowTexts(
        read,
        PIECES.map((piece): Pumped => ['', piece, 'x']),
        8_000,
      ),
    ).toEqual([]);
  },
  60_000,
);
