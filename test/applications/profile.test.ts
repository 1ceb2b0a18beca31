import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { openStore } from '../../src/index.js';
import { internalsOf } from '../../src/store/open-store.js';
import { testCli } from '../support/cli.js';
import { databases, scratchFolder } from '../support/databases.js';
import { httpError, scriptedModel } from '../support/scripted-model.js';
import { testServer } from '../support/servers.js';
import { say, testStore } from '../support/stores.js';

const profile = {
  home: 'The town where the user lives',
  employer: "The user's employer",
  allergies: { description: 'What the user is allergic to', many: true },
};

async function valuesOf(memory) {
  const { fields } = await memory.profile();
  return Object.fromEntries(
    Object.entries(fields).map(([name, field]) => [
      name,
      Array.isArray(field?.value) ? field.value.toSorted() : (field?.value ?? null),
    ]),
  );
}

const storedRows = (store) =>
  internalsOf(store).storage.database.selectFrom('profiles').selectAll().execute();

describe.each(databases)('a profile on $name', ({ create }) => {
  async function open(options = {}) {
    const { store, client } = await testServer({}, { database: await create(), profile, ...options });
    return { store, client, memory: client.subject('maya') };
  }

  it('cites its values, and follows a move, a correction and a retraction', async () => {
    const { store, memory } = await open();
    expect(await valuesOf(memory)).toEqual({ home: null, employer: null, allergies: null });
    await say(memory, 'I live in Denver.', { at: '2026-01-05' });
    await say(memory, 'I am allergic to peanuts and latex.', { at: '2026-01-06' });
    await say(memory, 'My brother works at Norvale.', { at: '2026-01-07' });
    expect(await valuesOf(memory)).toEqual({
      home: 'Denver',
      employer: null,
      allergies: ['latex', 'peanuts'],
    });

    await say(memory, 'I moved to Austin.', { at: '2026-03-01' });
    const { home } = (await memory.profile()).fields;
    expect(home).toMatchObject({
      value: 'Austin',
      citations: [{ quote: expect.stringContaining('moved to') }],
    });
    expect(await memory.profile()).toEqual(await store.subject('maya').profile());
    await memory.correct(home.memoryIds[0], 'I live in Boston.');
    expect((await valuesOf(memory)).home).toBe('Boston');
    await memory.retract(home.memoryIds[0]);
    expect((await valuesOf(memory)).home).not.toBe('Boston');
  });

  it('follows an announced move when its day comes', async () => {
    let now = new Date('2026-03-01');
    const { memory } = await open({ clock: () => now });
    await say(memory, 'I live in Denver.', { at: '2026-01-05' });
    await say(memory, 'I live in Austin from 1 June 2026.', { at: '2026-02-20' });
    expect((await valuesOf(memory)).home).toBe('Denver');
    now = new Date('2026-06-03');
    expect((await valuesOf(memory)).home).toBe('Austin');
  });

  it('is ready after consolidation, and is then read without a search', async () => {
    const { store, memory } = await open();
    await say(memory, 'I live in Denver.');
    const segments = vi.spyOn(internalsOf(store).storage.search, 'segments');
    expect((await valuesOf(memory)).home).toBe('Denver');
    expect((await valuesOf(store.subject('maya', { scope: 'unused' }))).home).toBe('Denver');
    expect(segments).not.toHaveBeenCalled();
  });

  it('is of one person, in the scopes that the reader sees', async () => {
    const { store, client, memory } = await open();
    await say(memory, 'I live in Denver.', { name: 'Noor' });
    expect((await valuesOf(memory)).home).toBe('Denver');
    await say(memory, 'I live in Lyon.', { name: 'Ben' });
    expect(await memory.profile()).toMatchObject({
      fields: { home: null },
      notices: [expect.stringContaining('Give `speaker`')],
    });
    expect((await valuesOf(client.subject('maya', { speaker: 'Ben' }))).home).toBe('Lyon');
    await say(memory, 'I live in Graz.', { name: 'Maya' });
    await say(client.subject('maya', { scope: 'work' }), 'I work at Norvale.', { name: 'Maya' });
    expect(await valuesOf(memory)).toMatchObject({ home: 'Graz', employer: null });
    expect((await valuesOf(client.subject('maya', { scope: 'work' }))).employer).toBe('Norvale');

    const { length } = await storedRows(store);
    await client.subject('maya', { speaker: 'A stranger' }).profile();
    expect(await storedRows(store)).toHaveLength(length);
  });

  it('is reached by erasure, and comes back from an export', async () => {
    const { store, memory } = await open();
    await say(memory, 'I live in Zanzibar.', { conversation: 'chat' });
    const before = await memory.profile();
    const file = join(scratchFolder(), 'maya.jsonl');
    await memory.export(file);
    expect(JSON.stringify(await storedRows(store))).toContain('Zanzibar');

    await memory.erase({ conversation: 'chat' });
    expect(await storedRows(store)).toEqual([]);
    expect((await valuesOf(memory)).home).toBeNull();
    await store.subject('copy').import(file);
    expect(await store.subject('copy').profile()).toEqual(before);
  });
});

describe('with a language model', () => {
  async function open(reply) {
    const model = scriptedModel(({ system, user }) =>
      /one field/.test(system) ? reply(user) : httpError(400),
    );
    const database = join(scratchFolder(), 'memory.db');
    const local = (await testStore({ database })).subject('maya');
    await say(local, 'I live in Denver.');
    const store = await testStore({ database, model, profile: { home: profile.home } });
    return { local, model, store, memory: store.subject('maya') };
  }
  const saying = (value, source = 'f1') => ({ values: [{ value, sources: [source] }] });

  it('asks again only when the memories that bear on a field change', async () => {
    const { local, memory, model } = await open((user) => saying(/Denver|Austin/.exec(user)[0]));
    expect(await valuesOf(memory)).toEqual({ home: 'Denver' });
    await say(local, 'I am allergic to latex.');
    expect(await valuesOf(memory)).toEqual({ home: 'Denver' });
    expect(model.calls).toHaveLength(1);
    await say(local, 'I moved to Austin.');
    expect(await valuesOf(memory)).toEqual({ home: 'Austin' });
  });

  it.each([
    ['an invented name', saying('Boulder')],
    ['a memory that was not shown', saying('Denver', 'f9')],
    ['two values for one', { values: [...saying('Denver').values, ...saying('lives').values] }],
  ])('gives no value for %s', async (_, reply) => {
    expect(await valuesOf((await open(() => reply)).memory)).toEqual({ home: null });
  });

  it('falls back on the local engine, and says so', async () => {
    const { memory } = await open(() => httpError(401));
    expect(await memory.profile()).toMatchObject({
      fields: { home: { value: 'Denver' } },
      notices: [expect.stringContaining('The local engine filled "home"')],
    });
  });

  it('neither gives nor stores a value that was erased while the model read it', async () => {
    const { local, memory, store } = await open(async () => {
      await local.erase({ everything: true });
      return saying('Denver');
    });
    expect(await valuesOf(memory)).toEqual({ home: null });
    expect(await storedRows(store)).toEqual([]);
  });
});

it('is read by the local models from varied wordings, and is null sooner than wrong', async () => {
  const expected = {
    'Favourite colour': 'teal',
    'Favourite film': null,
    "The name of the user's dog": 'Biscuit',
    "The name of the user's cat": null,
    'Who the user reports to': 'Priya',
    "Where the user's brother works": 'Norvale',
    'The company the user works for': null,
    'Where the user lives': null,
    'The car that the user drives': null,
    "The user's spouse": null,
    'Shoe size': '43',
    'Whether the user drinks coffee': 'No',
    'Which database the project uses': 'PostgreSQL',
  };
  const descriptions = Object.keys(expected);
  const store = await testStore({
    embedder: undefined,
    reader: undefined,
    profile: Object.fromEntries(descriptions.map((description, index) => [`f${index}`, description])),
  });
  const memory = store.subject('maya', { speaker: 'Maya' });
  for (const content of [
    'My favourite colour is teal.',
    'My dog is called Biscuit.',
    "My mum's cat is called Pusia.",
    'My manager is Priya.',
    'My brother works at Norvale.',
    'I am thinking about moving to Berlin.',
    'I used to drive a Skoda.',
    'My wife is French.',
    'I wear size 43 shoes.',
    'I do not drink coffee.',
    'We use PostgreSQL for the main database.',
  ])
    await memory.remember(content);
  await memory.consolidate();
  const values = Object.values(await valuesOf(memory));
  expect(Object.fromEntries(descriptions.map((text, index) => [text, values[index]]))).toEqual(expected);
});

it('fills a field of any description without failing', async () => {
  const words = [
    'the',
    'user',
    "user's",
    'where',
    'that',
    'which',
    'is',
    'lives',
    'of',
    'my',
    '(',
    '?',
    ',',
    '$&',
    '家',
  ];
  const description = fc
    .array(fc.constantFrom(...words), { maxLength: 7 })
    .map((parts) => `${parts.join(' ')} x`);
  const fields = fc.sample(description, { seed: 7, numRuns: 50 }).map((text, index) => [`f${index}`, text]);
  const memory = (await testStore({ profile: Object.fromEntries(fields) })).subject('maya');
  await say(memory, 'I live in Denver.');
  expect(Object.keys((await memory.profile()).fields)).toHaveLength(50);
});

it.each([
  [{ home: '' }, 'invalid_input', /profile\.home/],
  [{ home: { description: 'Home', plural: true } }, 'invalid_input', /profile\.home/],
  [{ 'a b': 'Home' }, 'invalid_input', /profile\.a b/],
  [{ home: 'x'.repeat(501) }, 'limit_exceeded', /500/],
  [
    Object.fromEntries(Array.from({ length: 51 }, (_, index) => [`f${index}`, 'Home'])),
    'invalid_input',
    /50 fields/,
  ],
])('refuses a bad definition: %#', async (bad, code, message) => {
  await expect(openStore({ database: ':memory:', profile: bad })).rejects.toMatchObject({
    code,
    message: expect.stringMatching(message),
  });
});

it('is printed by the command, from the config file or a variable', async () => {
  const { run, json, folder } = testCli();
  await run(['remember', 'I live in Denver.']);
  expect((await run(['profile'])).stderr).toContain('No profile is defined');
  writeFileSync(join(folder, 'settings.json'), JSON.stringify({ profile }));
  const { stdout } = await run(['--config', 'settings.json', 'profile']);
  expect(stdout).toMatch(/^home: Denver\n +"I live in Denver\.?"\nemployer: unknown\n/);
  const { fields } = await json(['profile'], {
    env: { SEDIMENT_PROFILE: '{"town": "Where the user lives"}' },
  });
  expect(fields.town.value).toBe('Denver');
  expect(await run(['profile'], { env: { SEDIMENT_PROFILE: '{town' } })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('SEDIMENT_PROFILE: must be JSON'),
  });
});
