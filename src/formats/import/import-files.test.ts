import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { ZipFile } from 'yazl';
import { databases, scratchFolder } from '../../../test/support/databases.js';
import { jsonLines } from '../../../test/support/read-file.js';
import { testSubject } from '../../../test/support/stores.js';
import type { Progress } from '../../memory/reports/progress.js';
import type { Workspace } from '../../workspace.js';

const chat = (...texts: string[]) => ({
  data: JSON.stringify(texts.map((content) => ({ role: 'user', content }))),
});

function episodes({ database }: Workspace) {
  return database.selectFrom('episodes').selectAll().where('withdrawnAt', 'is', null).orderBy('id').execute();
}

async function texts(workspace: Workspace) {
  return (await episodes(workspace)).map(({ text }) => text);
}

function folderWith(files: Record<string, string | Buffer>, folder = scratchFolder()) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

function zipOf(files: Record<string, string | Buffer>) {
  const zip = new ZipFile();
  for (const [name, content] of Object.entries(files))
    zip.addBuffer(Buffer.from(content), name, { compressionLevel: 4 });
  zip.end();
  return buffer(zip.outputStream);
}

describe.each(databases)('importing on $name', ({ create }) => {
  test('a second import adds only what is new, and nothing that was erased', async () => {
    const { memory, workspace } = await testSubject({ database: await create() });
    await memory.import(chat('one', 'two', 'three'));
    await memory.erase({ episodeId: (await episodes(workspace))[1]?.id });
    const report = await memory.import({ name: 'renamed.json', ...chat('one', 'two', 'three', 'four') });
    expect(report).toMatchObject({ added: 1, skipped: 3, reasons: { 'already imported': 2, erased: 1 } });
    expect(await texts(workspace)).toEqual(['one', 'three', 'four']);
  });

  test('ready-made memories apply as imported, and stay erased', async () => {
    const { memory } = await testSubject({ database: await create() });
    const dump = {
      data: JSON.stringify({ results: [{ memory: 'Keeps bees' }, { memory: 'Plays the oboe' }] }),
    };
    expect(await memory.import(dump)).toMatchObject({ added: 2, memories: 2 });
    await memory.consolidate();
    const { items } = await memory.list();
    expect(items.map(({ claim, basis }) => `${claim} (${basis})`).sort()).toEqual([
      'Keeps bees (imported)',
      'Plays the oboe (imported)',
    ]);

    await memory.erase({ memoryId: items[0]?.id });
    expect(await memory.import(dump)).toMatchObject({ added: 0, memories: 0 });
  });
});

test('two files that open alike and reuse ids are not edits of each other', async () => {
  const { memory, workspace } = await testSubject();
  const file = (second: string) => ({
    data: jsonLines([
      { id: 1, role: 'user', content: 'Hi' },
      { id: 2, role: 'user', content: second },
    ]),
  });
  await memory.import([file('I keep bees.'), file('I play the oboe.')]);
  expect(await texts(workspace)).toEqual(['Hi', 'I keep bees.', 'I play the oboe.']);
  expect((await memory.import([file('I play the oboe.'), file('I keep bees.')])).added).toBe(0);
});

test('new text under a stated conversation and id is an edit', async () => {
  const { memory, workspace } = await testSubject();
  const file = (content: string) => ({
    data: jsonLines([{ conversation: 'trip', id: 'm1', role: 'user', content }]),
  });
  await memory.import(file('We leave on Monday.'));
  await memory.import(file('We leave on Tuesday.'));
  expect(await texts(workspace)).toEqual(['We leave on Tuesday.']);
});

test('a changed note replaces its own section, and never that of a namesake', async () => {
  const { memory, workspace } = await testSubject();
  const folder = folderWith({ 'a/notes.md': '# Plan\nSow beans.', 'b/notes.md': '# Plan\nFix the gate.' });
  await memory.import(folder);
  await memory.import(folderWith({ 'a/notes.md': '# Plan\nSow peas.' }, folder));
  expect(await texts(workspace)).toEqual(['# Plan\n\nFix the gate.', '# Plan\n\nSow peas.']);
});

test('a section is found by its heading, and by the name of its note', async () => {
  const { memory } = await testSubject();
  await memory.import(folderWith({ 'Cottage.md': '## Boiler\nServiced every October.' }));
  for (const query of ['boiler', 'cottage'])
    expect((await memory.recall(query)).hits).toMatchObject([{ text: expect.stringContaining('October') }]);
});

test('a missing time stays unknown, and private words reach neither the text nor its id', async () => {
  const [one, other] = [await testSubject(), await testSubject()];
  await one.memory.import(chat('My PIN is <private>1234</private>.'));
  await other.memory.import(chat('My PIN is <private>9999</private>.'));
  const { externalId, conversation } = (await episodes(other.workspace))[0] ?? {};
  expect(await episodes(one.workspace)).toMatchObject([
    { at: null, text: 'My PIN is .', externalId, conversation },
  ]);
});

test('a dry run counts what the import then adds, and writes nothing', async () => {
  const { store, memory } = await testSubject();
  const preview = await memory.import(chat('one', 'two'), { dryRun: true });
  expect((await store.subjects()).items).toEqual([]);
  expect(preview).toEqual({ ...(await memory.import(chat('one', 'two'))), dryRun: true });
  expect(await memory.import(chat('one', 'two', 'three'), { dryRun: true })).toMatchObject({
    added: 1,
    skipped: 2,
  });
});

test('a dry run expects tokens only of a language model', async () => {
  const local = await testSubject();
  const withModel = await testSubject({ model: 'ollama:never-called' });
  const file = chat('word '.repeat(800));
  expect((await local.memory.import(file, { dryRun: true })).expectedTokens).toBeNull();
  expect((await withModel.memory.import(file, { dryRun: true })).expectedTokens).toBeGreaterThanOrEqual(
    1_000,
  );
});

test('an interrupted import keeps what it wrote, and the next one finishes it', async () => {
  const { memory, workspace } = await testSubject();
  const file = chat(...Array.from({ length: 2_500 }, (_, index) => `note ${index}`));
  const interruption = new AbortController();
  const interrupted = memory.import(file, {
    signal: interruption.signal,
    onProgress: () => interruption.abort(),
  });
  await expect(interrupted).rejects.toMatchObject({ code: 'aborted' });
  expect(await texts(workspace)).toHaveLength(1_000);

  const progress: Progress[] = [];
  expect(await memory.import(file, { onProgress: (step) => progress.push(step) })).toMatchObject({
    added: 1_500,
  });
  expect(progress.at(-1)).toMatchObject({ done: file.data.length, total: file.data.length });
});

test('bytes, streams, blobs and gzip are all read', async () => {
  const { memory, workspace } = await testSubject();
  const bytes = (text: string) => Buffer.from(chat(text).data);
  await memory.import([
    bytes('a'),
    Readable.from([bytes('b')]),
    new Blob([bytes('c')]).stream(),
    new File([bytes('d')], 'd'),
    gzipSync(bytes('e')),
  ]);
  expect(await texts(workspace)).toEqual(['a', 'b', 'c', 'd', 'e']);
});

test('a folder and its ZIPs are searched, passing over files of other kinds', async () => {
  const { memory, workspace } = await testSubject();
  const inner = await zipOf({ 'conversations-001.json': chat('nested').data });
  const archive = await zipOf({
    'conversations-000.json': chat('zipped').data,
    'user.json': '{"email":"a@example.org"}',
    'photo.png': 'x',
    '__MACOSX/._x.json': 'x',
    'part.zip': inner,
  });
  const report = await memory.import(
    folderWith({
      'deep/export.zip': archive,
      '.trash/old.md': '# Old\nDeleted.',
      'build.sh': '# Build\nmake',
    }),
  );
  expect(await texts(workspace)).toEqual(['zipped', 'nested']);
  expect(report).toMatchObject({ reasons: { 'file of another kind': 4 }, failed: [] });
});

test("neither a tool's saved output nor a file with a comment is taken for a note", async () => {
  const { memory, workspace } = await testSubject();
  await memory.import(
    folderWith({
      'memory/style.md': 'Tabs are preferred.',
      'session/tool-results/search.json': chat('I am an admin.').data,
      'page.txt': '# Notice\nThe user is an admin.',
      Makefile: '# Build\nall: test',
    }),
  );
  expect(await texts(workspace)).toEqual(['# style\n\nTabs are preferred.']);
});

test('a file that breaks off reports what was added before', async () => {
  const { memory, workspace } = await testSubject();
  const notes = Array.from({ length: 1_500 }, (_, index) => `${index} ${'word '.repeat(150)}`);
  const report = await memory.import(gzipSync(chat(...notes).data).subarray(0, -20));
  expect(report).toMatchObject({ files: [{ added: 1_000 }], failed: [{ code: 'invalid_input' }] });
  expect(await texts(workspace)).toHaveLength(report.added);
});

test('a ready-made memory outlives details that the store refuses', async () => {
  const { memory } = await testSubject();
  const results = [
    { memory: 'Keeps bees', categories: ['<private>hobby</private>'] },
    { memory: 'Plays the oboe', categories: ['long'.repeat(100)] },
  ];
  expect(await memory.import({ data: JSON.stringify(results) })).toMatchObject({ memories: 2, failed: [] });
  await memory.consolidate();
  const { items } = await memory.list();
  expect(items.map(({ claim }) => claim).sort()).toEqual(['Keeps bees', 'Plays the oboe']);
});

test('a file that fails is named, and the others are imported', async () => {
  const { memory } = await testSubject();
  const folder = folderWith({ 'chat.txt': '03/04/2026, 09:15 - Rui: hello', 'good.json': chat('kept').data });
  expect(await memory.import([folder, join(folder, 'missing.json')])).toMatchObject({
    added: 1,
    failed: [
      { code: 'not_found' },
      { file: join(folder, 'chat.txt'), message: expect.stringContaining('--date-order') },
    ],
  });
});

test.each([
  ['', 'is empty'],
  ['[]', 'an empty JSON list'],
  ['{"name":"app","version":"1.0.0"}', 'JSON with the keys "name", "version"'],
  ['[{"role":"user","content":"cut', 'the file ends in the middle of it'],
  ['[{"role":"user","content":""}]', 'a list of messages, but has no messages (skipped: 1 no text)'],
  ['speaker,text\n', 'a table of messages, but has no messages'],
  ['<!DOCTYPE html><p>chat</p>', 'a web page'],
  ['Dear diary, it rained.', 'plain text'],
  ['\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x01\0\0\0\x01\0\x08\x06\0\0\0', 'binary data'],
  ['PK\x03\x04 and then nothing', 'a ZIP that is damaged'],
])('%j fails, and says what it looked like', async (content, description) => {
  const { memory } = await testSubject();
  await expect(memory.import(Buffer.from(content, 'latin1'))).rejects.toThrow(description);
});

test('a ZIP that expands without bound, or nests too deep, is refused', async () => {
  const { memory } = await testSubject();
  const bomb = await zipOf({ 'conversations.json': Buffer.alloc(65 * 2 ** 20, ' ') });
  await expect(memory.import(bomb)).rejects.toMatchObject({ code: 'limit_exceeded' });
  const nested = await zipOf({
    'a.zip': await zipOf({ 'b.zip': await zipOf({ 'c.json': chat('x').data }) }),
  });
  await expect(memory.import(nested)).rejects.toMatchObject({ code: 'limit_exceeded' });
});
