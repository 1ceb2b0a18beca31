import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough, Writable } from 'node:stream';
import { text as readText } from 'node:stream/consumers';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { seeded } from '../../../test/support/arbitrary-text.js';
import { databases, scratchFolder } from '../../../test/support/databases.js';
import { claims, say, testStore, testSubject } from '../../../test/support/stores.js';
import { hasCode } from '../../memory/errors.js';
import { internalsOf, type Store } from '../../store/open-store.js';
import type { SubjectMemory } from '../../store/subject-memory.js';

/** Tables that a restore fills with the very same rows. */
const COPIED =
  `subjects conversations episodes episodeMetadata erasureMarkers candidates candidateEvidence pendingCandidates
  resolutions changes memories evidence signals links entities entityNames mentions predicates modelUsage pendingEpisodes`.split(
    /\s+/,
  );
/** Tables that are rebuilt, that describe work under way, or that belong to no subject. */
const LEFT_OUT =
  /^(?:search\w+|scopes|prominence|totals|candidateTargets|surfaces|profiles|upkeepMarks|jobs|work|batches|accessKeys|sedimentFormats|pendingScrubs|feed|feedHead|webhook|rereads)$/;

async function exported(memory: SubjectMemory, options = {}) {
  const stream = new PassThrough();
  const [data] = await Promise.all([readText(stream), memory.export(stream, options)]);
  return data;
}

async function rowsOf(store: Store, subject: string) {
  const { database } = internalsOf(store).storage;
  const tables: Record<string, string[]> = {};
  for (const table of COPIED) {
    const rows = await database.selectFrom(table).selectAll().where('subject', '=', subject).execute();
    const parsed = (_: string, value: unknown) => (/^[{[]"/.test(`${value}`) ? JSON.parse(value) : value);
    const rowsAsJson = rows.map(({ subject, revision, batchId, ...row }) =>
      JSON.parse(JSON.stringify(row), parsed),
    );
    const key = (row: object) =>
      JSON.stringify(Object.values(row).filter((value) => typeof value !== 'object'));
    tables[table] = rowsAsJson.sort((one, other) => (key(one) < key(other) ? -1 : 1));
  }
  return tables;
}

const SENTENCES = [
  'I live in Porto.',
  'I moved to Ghent.',
  'I work at Larkfield.',
  'I love "olives" \\ 🫒.',
  'My sister Ana keeps bees.',
];
const sentence = fc.constantFrom(...SENTENCES);
type Step = (store: Store, memory: SubjectMemory) => Promise<unknown>;
const onMemory = (act: (memory: SubjectMemory, id: string) => Promise<unknown>) =>
  fc.nat().map(
    (pick): Step =>
      async (_, memory) => {
        const { items } = await memory.list();
        return items.length > 0 && act(memory, items[pick % items.length].id);
      },
  );
const steps = fc.oneof(
  {
    weight: 4,
    arbitrary: fc.tuple(sentence, fc.nat(3), fc.nat(9)).map(
      ([text, id, day]): Step =>
        (_, memory) =>
          say(memory, text, {
            id,
            conversation: 'chat',
            at: `2026-03-1${day}T09:00+09:00`,
            metadata: { day },
          }),
    ),
  },
  {
    weight: 3,
    arbitrary: fc.tuple(sentence, fc.constantFrom('global', 'app')).map(
      ([text, scope]): Step =>
        (store) =>
          store.subject('maya', { scope }).remember(text),
    ),
  },
  sentence.map(
    (text): Step =>
      (_, memory) =>
        memory.add(text),
  ),
  sentence.map(
    (text): Step =>
      (store) =>
        store.subject('maya', { writer: 'agent' }).remember(text),
  ),
  onMemory((memory, id) => memory.correct(id, 'The gate is green.')),
  onMemory((memory, id) => memory.retract(id)),
  onMemory((memory, id) => memory.feedback(id, 'helpful')),
  onMemory((memory, memoryId) => memory.erase({ memoryId })),
);

async function live(store: Store, history: Step[]) {
  const memory = store.subject('maya', { scope: '*' });
  await memory.remember('Deploys happen on Tuesdays.');
  for (const step of history) {
    await step(store, memory).catch((error) => {
      if (!hasCode(error, 'invalid_state_transition', 'needs_review')) throw error;
    });
  }
  return memory;
}

test('every table is either exported or known to be left out', async () => {
  const { storage } = internalsOf(await testStore());
  const names = await storage.dialect.tableNames(storage.database);
  const tables = names.map((name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase()));
  expect(tables.filter((table) => !LEFT_OUT.test(table)).sort()).toEqual(COPIED.toSorted());
});

test(
  'any history comes back row for row, in another store and under another subject',
  () =>
    fc.assert(
      fc.asyncProperty(fc.array(steps, { minLength: 4, maxLength: 12 }), async (history) => {
        const [source, target] = [await testStore(), await testStore()];
        const data = await exported(await live(source, history));
        expect(await target.subject('copy').import({ data })).toMatchObject({ skipped: 0, warnings: [] });
        expect(await rowsOf(target, 'copy')).toEqual(await rowsOf(source, 'maya'));

        expect(await target.subject('copy').import({ data })).toMatchObject({ added: 0, memories: 0 });
        expect(await rowsOf(target, 'copy')).toEqual(await rowsOf(source, 'maya'));
      }),
      { ...seeded, numRuns: 15 },
    ),
  60_000,
);

describe.each(databases)('on $name', ({ create }) => {
  test('an export moves in from SQLite and back again unchanged', async () => {
    const [first, second, third] = [
      await testStore(),
      await testStore({ database: await create() }),
      await testStore(),
    ];
    const original = await live(first, fc.sample(steps, { ...seeded, numRuns: 20 }));
    await second.subject('maya').import({ data: await exported(original) });
    await third.subject('maya').import({ data: await exported(second.subject('maya')) });
    expect(await rowsOf(third, 'maya')).toEqual(await rowsOf(first, 'maya'));
  });

  test('an older export brings back neither an erased message nor an erased memory', async () => {
    const { memory } = await testSubject({ database: await create() });
    const { episodeId } = await memory.remember('The safe is behind the piano.');
    await say(memory, 'I live in Porto. I work at Larkfield.');
    const data = await exported(memory);
    await memory.erase({ episodeId });
    await memory.erase({
      memoryId: (await memory.list()).items.find(({ claim }) => claim.includes('Porto'))?.id,
    });

    expect(await memory.import({ data })).toMatchObject({ added: 0, memories: 0, reasons: { erased: 1 } });
    expect(await exported(memory)).not.toMatch(/piano|porto/i);
  });

  test('writes go on during an export, and are not in it', async () => {
    const { memory } = await testSubject({ database: await create() });
    await memory.add(
      Array.from({ length: 300 }, (_, index) => ({
        role: 'user',
        content: `${index} ${'word '.repeat(200)}`,
      })),
    );
    const slow = new Writable({
      write: (_chunk, _encoding, done) => void memory.add('late').then(() => done(), done),
    });
    expect(await memory.export(slow)).toMatchObject({ episodes: 300 });
  });
});

test('restored text is searchable, and erased messages stay out of the copy', async () => {
  const [source, copy] = [await testSubject(), await testSubject()];
  const file = {
    data: JSON.stringify(
      ['I keep bees.', 'The safe is behind the piano.'].map((content, id) => ({
        conversation: 'c',
        id,
        role: 'user',
        content,
      })),
    ),
  };
  await source.memory.import(file);
  await source.memory.erase({ conversation: 'c', externalId: '1' });
  await copy.memory.import({ data: await exported(source.memory) });
  expect((await copy.memory.recall('bees')).hits[0]?.text).toContain('I keep bees.');
  expect(await copy.memory.import(file)).toMatchObject({ added: 0, reasons: { erased: 1 } });
});

test('a subject that has memories of its own gains the others', async () => {
  const [source, target] = [await testSubject(), await testSubject()];
  await source.memory.remember('Deploys happen on Tuesdays.');
  await target.memory.remember('The office has a piano.');
  const data = await exported(source.memory);
  expect(await target.memory.import({ data }, { dryRun: true })).toMatchObject({ added: 1, memories: 1 });
  expect(await claims(target.memory)).toHaveLength(1);
  await target.memory.import({ data });
  expect((await claims(target.memory)).sort()).toEqual([
    'Deploys happen on Tuesdays.',
    'The office has a piano.',
  ]);
});

test('a damaged export gives what is sound, and a whole copy later gives the rest', async () => {
  const [source, target] = [await testSubject(), await testSubject()];
  await source.memory.remember('Deploys happen on Tuesdays.');
  await source.memory.remember('The office has a piano.');
  const data = await exported(source.memory);
  const damaged = data.replace('"text":"The office', '"text":The office').replace(/\{"type":"end".*/, '');
  const report = await target.memory.import({ data: damaged });
  expect(report).toMatchObject({ added: 1, memories: 1, reasons: { damaged: 2, 'evidence missing': 1 } });
  expect(report.problems.map(({ where }) => where)).toEqual([expect.stringMatching(/^line \d/), 'the end']);
  await target.memory.import({ data });
  expect(await claims(target.memory)).toEqual(await claims(source.memory));
});

test('a newer version is refused, and so is a caller confined to a scope', async () => {
  const { store, memory } = await testSubject();
  const data = await exported(memory);
  await expect(memory.import({ data: data.replace('"version":1', '"version":2') })).rejects.toMatchObject({
    code: 'schema_too_new',
  });
  const scoped = store.subject('tester', { scope: 'app' });
  await expect(scoped.import({ data })).rejects.toMatchObject({ code: 'forbidden' });
  await expect(scoped.export(new PassThrough())).rejects.toMatchObject({ code: 'forbidden' });
});

test('an export replaces neither the store nor, until it is whole, an earlier export', async () => {
  const folder = scratchFolder();
  const { memory } = await testSubject({ database: join(folder, 'memory.db') });
  await expect(memory.export(join(folder, 'memory.db'))).rejects.toThrow('the store itself');
  const path = join(scratchFolder(), 'out.jsonl');
  writeFileSync(path, 'earlier');
  await expect(memory.export(path, { signal: AbortSignal.abort() })).rejects.toMatchObject({
    code: 'aborted',
  });
  expect([readFileSync(path, 'utf8'), readdirSync(join(path, '..'))]).toEqual(['earlier', ['out.jsonl']]);
});

test("Markdown shows memories with their quotes, and users' text stays text", async () => {
  const { memory } = await testSubject({ clock: () => new Date('2026-03-01T10:00Z') });
  await memory.remember('Deploys happen on Tuesdays.');
  await memory.retract((await memory.list()).items[0]?.id);
  await memory.add('# Title\n<img src=x> ![a](b)', { conversation: 'chat' });
  const markdown = await exported(memory, { format: 'markdown' });
  expect(markdown).toMatch(
    /## No longer current\n\n- Deploys happen on Tuesdays\. \*\(.*retracted\)\*\n {2}- “/,
  );
  expect(markdown).toContain(
    '### chat\n\n**user**, 2026-03-01 10:00\n\n> \\# Title\n> \\<img src=x> !\\[a\\](b)\n',
  );
});

test("Markdown dates a memory by its speaker's calendar", async () => {
  const { memory } = await testSubject();
  await say(memory, 'I signed the lease yesterday.', { at: '2022-03-10T00:30+09:00' });
  expect(await exported(memory, { format: 'markdown' })).toContain('*(from 2022-03-09)*');
});

test('an export to a link replaces the file that it leads to', async () => {
  const { memory } = await testSubject();
  const folder = scratchFolder();
  writeFileSync(join(folder, 'real.jsonl'), '');
  symlinkSync(join(folder, 'real.jsonl'), join(folder, 'link.jsonl'));
  await memory.export(join(folder, 'link.jsonl'));
  expect(readFileSync(join(folder, 'real.jsonl'), 'utf8')).toContain('sediment-export');
});
