import { mkdir, mkdtemp, rm, utimes, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { claims, say, testSubject } from '../../../test/support/stores.js';
import { stageCandidate } from '../../ledger/staging.js';

async function folderOf(files: Record<string, unknown>) {
  const folder = await mkdtemp(join(tmpdir(), 'import-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), typeof content === 'string' ? content : JSON.stringify(content));
  }
  return folder;
}

const row = (memory: string, updated_at: string) => [{ id: 'a-long-enough-identifier', memory, updated_at }];
const post = (content: string, more = {}) => [
  { conversation: 'trip', id: 'm1', role: 'user', content, at: '2026-01-01', ...more },
];

test.each([
  ['a dump', row('Lives in Cork', '2026-01-01'), row('Lives in Lyon', '2026-02-01')],
  ['a chat', post('I live in Cork.'), post('I live in Lyon.', { edited_at: '2026-01-02' })],
])('an older copy of %s is no edit, in whichever order the two come', async (_, older, newer) => {
  for (const order of [
    [older, newer, older],
    [newer, older],
  ]) {
    const { memory } = await testSubject();
    const reports = [];
    for (const copy of order) reports.push(await memory.import({ data: JSON.stringify(copy) }));
    expect(reports.at(-1)).toMatchObject({ added: 0, reasons: { 'older copy': 1 } });
    expect((await memory.recall('Lyon')).hits).not.toEqual([]);
  }
});

test('without times of editing, text that was edited away is the older copy', async () => {
  const { memory } = await testSubject();
  const added = [];
  for (const words of ['Cork', 'Lyon', 'Cork'])
    added.push((await memory.import({ data: JSON.stringify(post(words)) })).added);
  expect(added).toEqual([1, 1, 0]);
});

test('a note that is changed back is an edit, and one restored from a backup is not', async () => {
  const { memory } = await testSubject();
  const path = join(await folderOf({}), 'home.md');
  const added = [];
  for (const [words, day] of [
    ['Cork', 2],
    ['Lyon', 3],
    ['Cork', 4],
    ['Oslo', 1],
  ] as const) {
    await writeFile(path, words);
    await utimes(path, new Date(2026, 0, day), new Date(2026, 0, day));
    added.push((await memory.import(path)).added);
  }
  expect(added).toEqual([1, 1, 1, 0]);
});

test('a clipping is searchable, and changes nothing about the user', async () => {
  const { memory } = await testSubject();
  await say(memory, 'I live in Leeds.', { at: '2025-01-01' });
  const data =
    '---\nauthor: "[[Hal Brandt]]"\nsource: https://example.org/essay\n---\nI live in Duluth.\n\nNever lend money to friends.';
  await memory.import({ name: 'essay.md', data });
  await memory.consolidate();
  expect(await claims(memory)).toEqual([expect.stringContaining('Leeds')]);
  expect((await memory.recall('Duluth')).hits[0]).toMatchObject({
    episode: { origin: 'tool', speaker: 'Hal Brandt' },
  });
});

test("Slack's speakers are named from the export's list of members", async () => {
  const { memory } = await testSubject();
  const folder = await folderOf({
    'users.json': [{ id: 'U1', name: 'ines', profile: { real_name: 'Ines Roca' } }],
    'ops/2025-03-13.json': [
      { type: 'message', subtype: 'channel_join', user: 'U1', text: 'Joined', ts: '1741843000.000100' },
    ],
    'ops/2025-03-14.json': [
      { type: 'message', user: 'U1', text: 'I live in Lyon.', ts: '1741943100.000200' },
    ],
  });
  expect((await memory.import(folder)).reasons).toEqual({ 'system notice': 1, 'file of another kind': 1 });
  expect((await memory.recall('Lyon')).hits).toMatchObject([{ episode: { speaker: 'Ines Roca' } }]);
});

test('our Markdown export is refused, with the way to do it', async () => {
  const { memory } = await testSubject();
  await say(memory, 'I live in Leeds.');
  const stream = new PassThrough();
  const exported = text(stream);
  await memory.export(stream, { format: 'markdown' });
  stream.end();
  await expect(memory.import({ name: 'memory.md', data: await exported })).rejects.toThrow('JSONL export');
});

test('text that is lost to a span that never closes is reported', async () => {
  const { memory } = await testSubject();
  const content = 'Before <private> after';
  for (const input of [
    { name: 'note.md', data: content },
    { data: JSON.stringify([{ role: 'user', content }]) },
  ])
    expect((await memory.import(input)).warnings).toMatchObject([
      { message: expect.stringContaining('never closes') },
    ]);
  expect((await memory.add(content)).notices).toEqual([expect.stringContaining('never closes')]);
});

test("a rule drawn from a note's advice to its reader is held for review", async () => {
  const { memory, workspace } = await testSubject();
  await memory.import({ name: 'Sourdough.md', data: 'You must never use chlorinated water.' });
  const [note] = (await memory.messages()).items;
  await stageCandidate(workspace, {
    producer: 'extractor',
    draft: { kind: 'rule', claim: 'Never use chlorinated water.' },
    evidence: [{ episodeId: note.id, start: 0, end: note.text.length }],
  });
  expect(await memory.consolidate()).toMatchObject({
    held: 1,
    reasons: [{ reason: expect.stringContaining('any reader') }],
  });
  expect(await claims(memory, { kinds: ['rule'] })).toEqual([]);
});
