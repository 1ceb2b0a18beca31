import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seeded } from '../../../test/support/arbitrary-text.js';
import { openContent, readFile } from '../../../test/support/read-file.js';
import { SedimentError } from '../../memory/errors.js';
import { detectFormat } from '../detect.js';
import { importLimits } from '../limits.js';
import { readAdded } from '../messages/read-added.js';
import { RuleReader } from '../rules/read-rules.js';
import { formatNames } from '../schemas.js';

const formats = formatNames.filter((name) => name !== 'sediment' && name !== 'agents');

const KEYS =
  `messages role content text type id parts data kwargs lc name from date date_unixtime ts user subtype guild author
  sender_name timestamp_ms chat history parentId messageId isCreatedByUser children mapping parent message chat_messages sender
  payload sessionId $rewindTo $set results memory attachments source metadata at __proto__ constructor toString`.split(
    /\s+/,
  );
const WORDS = [
  'user',
  'assistant',
  'human',
  'message',
  'text',
  'gemini',
  'response_item',
  'a',
  '',
  '2025-03-14',
  '1741943000.000100',
];

const { value: record } = fc.letrec((tie) => ({
  value: fc.dictionary(fc.constantFrom(...KEYS), tie('any'), { maxKeys: 10, size: 'max' }),
  any: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(...WORDS, null, true, false, -1, 1e21, 1741943000),
    tie('value'),
    fc.array(tie('value'), { maxLength: 3 }),
  ),
}));

const PIECES = [
  ...[
    '\n',
    '\n\n',
    ' ',
    '  ',
    '\t',
    '"',
    ',',
    ':',
    '- ',
    '> ',
    '# ',
    '```',
    '---\n',
    '<!--',
    '[',
    '{',
    ']',
    '}',
    '|',
    '\\',
    '\0',
    '\u200e',
    'é',
    'word',
  ],
  ...[
    '<private>',
    '<pasted_content id="1">',
    '<heartbeat>',
    'a: &a [*a]\n',
    'speaker,text\n',
    '20/03/2026, 09:15 - Rui: ',
    '{"role":"user","content":',
  ],
];
const scraps = fc
  .array(fc.constantFrom(...PIECES), { maxLength: 25, size: 'max' })
  .map((pieces) => pieces.join(''));

async function readsOrRefuses(read: () => unknown) {
  try {
    await read();
  } catch (error) {
    if (!(error instanceof SedimentError)) throw error;
  }
}

test('every reader reads any record or refuses it with a code', () =>
  fc.assert(
    fc.asyncProperty(fc.array(record, { minLength: 1, maxLength: 3 }), async (records) => {
      for (const format of [undefined, ...formats]) await readsOrRefuses(() => readFile(records, { format }));
      await readsOrRefuses(() => readAdded(records));
    }),
    { ...seeded, numRuns: 100 },
  ));

test('every reader of text reads any text or refuses it with a code', () =>
  fc.assert(
    fc.asyncProperty(scraps, async (text) => {
      for (const format of [undefined, 'markdown', 'csv', 'whatsapp', 'messages'] as const)
        await readsOrRefuses(() => readFile(text, { format }));
      await readsOrRefuses(async () => new RuleReader(undefined, () => {}).read(await openContent(text), []));
      await readsOrRefuses(() => readAdded(text));
    }),
    { ...seeded, numRuns: 200 },
  ));

test('a note of very many lines is refused before it is parsed', () =>
  expect(readFile('a\n'.repeat(600_000), { name: 'note.md' })).rejects.toMatchObject({
    code: 'limit_exceeded',
  }));

test.each([
  ['[', ']'],
  ['{"a":', '}'],
  ['{"messages":[', ']}'],
])('the deepest nesting of %s that is allowed overflows no stack', async (opening, closing) => {
  const times = (importLimits.nesting - 2) / closing.length;
  for (const core of ['{"role":"user","content":"Hello."}', '{}']) {
    const text = opening.repeat(times) + core + closing.repeat(times);
    for (const format of [undefined, ...formats]) await readsOrRefuses(() => readFile(text, { format }));
  }
});

test.each(formats)('the format %s has a reader', async (name) => {
  expect(await detectFormat(await openContent('Hello.'), name)).toMatchObject({ name });
});
