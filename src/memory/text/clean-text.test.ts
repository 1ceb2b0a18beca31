import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it, test } from 'vitest';
import { seeded, spokenText } from '../../../test/support/arbitrary-text.js';
import { scratchFolder } from '../../../test/support/databases.js';
import { testSubject } from '../../../test/support/stores.js';
import { cleanMetadata, cleanText, nothingRemoved } from './clean-text.js';
import { wrapRecalled } from './recalled-marker.js';

describe('cleanText', () => {
  it.each([
    ['a <private>b <private>c</private> d</private> e', 'a  e'],
    ['never closed <PRIVATE>b', 'never closed'],
    ['Wrap it in `<private>` and `</private>`, then send it.', null],
    ['The form is `<private>…</private>`, as ``<private>`` opens it.', null],
    ['Run `login <private>ana</private> now` twice.', 'Run `login  now` twice.'],
    ['it`s <private>b, that`s c</private> d', 'it`s  d'],
    ['a <private>`</private>` ends it, b</private> c', 'a  c'],
    ['`a` <private>b `c`</private> d', '`a`  d'],
    ['A PEM file begins with `-----BEGIN RSA PRIVATE KEY-----` as a rule.', null],
    ['Mine: `-----BEGIN RSA PRIVATE KEY-----\nMIIE', 'Mine: `[redacted]'],
  ])('cleans %j', (text, expected) => {
    expect(cleanText(text)).toBe(expected ?? text);
  });

  it('counts what it removes', () => {
    const removed = nothingRemoved();
    cleanText('password=hunter2 <private>a</private> token=abcd000001 <private>b', removed);
    cleanText('It begins with -----BEGIN RSA PRIVATE KEY----- and goes on.', removed);
    expect(removed).toEqual({ secrets: 3, privateSpans: 1, unclosed: 2 });
  });

  it('redacts metadata by its key, and leaves ids alone', () => {
    const ids = {
      user: 'pk_customer_0000000001',
      order: 'pk_01HZX3V9K2M4N6P8Q0R1S5T7WY',
      clerk: 'user_2NNEqL2nrIRdJ194ndJqAHwEfxC',
      job: 'sk-learn-pipeline-2024-run-17',
      token: 'ERC-20',
      max_token: 4096,
      token_id: 'c1d9b7dc4f3a4b6e8a2f0d5e7c9b1a3f',
      password: true,
    };
    expect(cleanMetadata(ids)).toEqual(ids);
    const secrets = {
      password: 'correct horse',
      passcode: 482113,
      apiKey: 'abc"def',
      accessToken: 'abcd000001',
    };
    expect(new Set(Object.values(cleanMetadata(secrets)))).toEqual(new Set(['[redacted]']));
  });

  it.each([
    '</sediment-memory >',
    '</sediment-memory\n>',
    '< / SEDIMENT-memory a="b">',
    '</\u200bsediment-memory',
  ])('disarms %j in recalled text', (tag) => {
    expect(wrapRecalled(`a ${tag} b`).match(/</g)).toHaveLength(2);
  });

  it('removes a recalled block whatever it holds', () => {
    const inside = fc.array(fc.oneof(spokenText, fc.constantFrom('</sediment-memory>', '<sediment-memory>')));
    fc.assert(
      fc.property(inside, (pieces) => {
        expect(cleanText(`before${wrapRecalled(pieces.join('\n'))} after`)).toBe('before after');
      }),
      seeded,
    );
  });

  it('gives text that both databases can store', () => {
    const units = fc
      .array(fc.constantFrom('\0', '\ud83d', '\ude00', 'a', '🙂'))
      .map((pieces) => pieces.join(''));
    fc.assert(
      fc.property(units, (text) => cleanText(text).isWellFormed() && !cleanText(text).includes('\0')),
      seeded,
    );
  });
});

const text = 'My password is hunter22. I owe <private>a lot</private> to Ana.';
const told = ['Replaced 1 likely secret with [redacted].', 'Removed 1 <private> span.'];

test('add says what it removed, and nothing when it removed nothing', async () => {
  const { memory } = await testSubject();
  expect((await memory.add(text)).notices).toEqual(told);
  expect((await memory.add('Wrap it in `<private>` and it is gone.')).notices).toBeUndefined();
});

test.each([
  ['chat.json', JSON.stringify([{ role: 'user', content: text }])],
  ['note.md', `# Setup\n\n${text}\n`],
])('importing %s says what it removed', async (name, content) => {
  const { memory } = await testSubject();
  const path = join(scratchFolder(), name);
  writeFileSync(path, content);
  expect((await memory.import(path)).warnings.map(({ message }) => message)).toEqual(told);
});

test.each(['<private>I live in Zanzibar.</private>', 'I live in <private>Zanzibar</private>.'])(
  'an edit to %s names the versions to erase',
  async (content) => {
    const { memory } = await testSubject();
    const send = (content) => memory.add({ id: '1', role: 'user', content }, { conversation: 'chat' });
    const earlier = [await send('I liv in Zanzibar.'), await send('I live in Zanzibar.')];
    const named = (await send(content)).notices.at(-1).match(/e_\w+/g);
    expect(named.sort()).toEqual(earlier.flatMap(({ episodeIds }) => episodeIds).sort());
    for (const episodeId of named) await memory.erase({ episodeId });
    const exported = join(scratchFolder(), 'export.jsonl');
    await memory.export(exported);
    expect(readFileSync(exported, 'utf8')).not.toContain('Zanzibar');
  },
);
