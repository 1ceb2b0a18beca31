import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../../test/support/databases.js';
import { testSubject } from '../../../test/support/stores.js';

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
