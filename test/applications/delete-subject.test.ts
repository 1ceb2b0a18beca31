import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import { describe, expect, it } from 'vitest';
import { connect } from '../../src/http/client/index.js';
import { listKeys, revokeKey } from '../../src/ledger/access.js';
import { internalsOf } from '../../src/store/open-store.js';
import { testCli } from '../support/cli.js';
import { databases, scratchFolder } from '../support/databases.js';
import { testServer } from '../support/servers.js';
import { claims, say, testStore } from '../support/stores.js';

const ADA = 'acme:quillon';
const failsWith = (call, code) => expect(call).rejects.toMatchObject({ code });
const said = async (memory) => (await memory.messages()).items.map(({ text }) => text);

async function tablesWith(store, pattern) {
  const { database, dialect } = internalsOf(store).storage;
  const found = [];
  for (const table of await dialect.tableNames(database)) {
    const { rows } = await sql`select * from ${sql.table(table)}`.execute(database);
    if (pattern.test(JSON.stringify(rows))) found.push(table);
  }
  return found;
}

describe.each(databases)('deleting a user on $name', ({ create }) => {
  async function open(options = {}) {
    const profile = { home: 'Where the user lives' };
    const server = await testServer({ requireKey: true }, { database: await create(), profile, ...options });
    const { store } = server;
    await say(store.subject(ADA), 'I live in Zanzibar.', { conversation: 'chat', id: 1 });
    await say(store.subject(ADA, { scope: 'work' }), 'I work at Norvale.');
    for (const team of ['acme:team', 'other:team']) {
      await say(store.subject(team, { scope: 'office' }), 'I sit by the window.', {
        name: 'Ada',
        metadata: { user: 7 },
      });
      await say(store.subject(team), 'I live in Graz.', { name: 'Ben' });
    }
    const whole = (subject) => store.subject(subject, { scope: '*' });
    return { ...server, whole, as: ({ secret }) => connect({ url: server.url, key: secret }) };
  }

  it('leaves neither their words nor their id nor their keys, but for the news of it', async () => {
    const { store, client, newKey, as, whole } = await open();
    const own = await newKey({ subjects: [ADA, 'acme:team'], name: 'Quillon' });
    const revoked = await newKey({ subjects: [ADA] });
    await revokeKey(internalsOf(store), revoked.id);
    const tenant = await newKey({ prefixes: ['acme:'] });

    const preview = await client.deleteSubject(ADA, { dryRun: true });
    expect(preview).toMatchObject({
      existed: true,
      episodes: 2,
      memories: 2,
      keyIds: [own.id, revoked.id].sort(),
    });
    expect(await said(as(own).subject(ADA))).toHaveLength(1);
    expect(await as(own).deleteSubject(ADA)).toEqual({ ...preview, notices: expect.any(Array) });

    expect(await tablesWith(store, /Zanzibar|Norvale/i)).toEqual([]);
    expect(await tablesWith(store, /quillon/i)).toEqual(['feed']);
    const { items } = await as(tenant).subject(ADA).changes();
    expect(items.map(({ type }) => type)).toEqual(['erased', 'erased']);
    await failsWith(as(own).subject('acme:team').status(), 'unauthorized');
    expect(await said(whole('acme:team'))).toHaveLength(2);
    expect(await client.deleteSubject(ADA)).toMatchObject({ existed: false, episodes: 0, keyIds: [] });
    expect(await tablesWith(store, /quillon/i)).toEqual(['feed']);
  });

  it('lets the id begin afresh', async () => {
    const { store } = await open();
    await store.deleteSubject(ADA);
    const memory = store.subject(ADA);
    expect((await say(memory, 'I live in Lyon.', { conversation: 'chat', id: 1 })).added).toBe(1);
    expect((await memory.profile()).fields.home.value).toBe('Lyon');
    expect((await memory.recall('live in Zanzibar')).hits.map(({ text }) => text)).toEqual(
      await claims(memory),
    );
  });

  it.each([
    [{ speaker: 'Ada', prefix: 'acme:' }],
    [{ where: { user: 7 }, subjects: ['acme:team', 'unknown', ADA] }],
  ])('erases their words in other subjects by %j', async (alsoErase) => {
    const { client, whole } = await open();
    const elsewhere = [{ subject: 'acme:team', episodes: 1, memories: 1 }];
    expect(await client.deleteSubject(ADA, { alsoErase, dryRun: true })).toMatchObject({ elsewhere });
    expect(await client.deleteSubject(ADA, { alsoErase })).toMatchObject({ episodes: 2, elsewhere });
    expect(await claims(whole('acme:team'))).toEqual(['Ben lives in Graz.']);
    expect(await said(whole('other:team'))).toHaveLength(2);
  });

  it('deletes nothing for a key that covers too little', async () => {
    const { url, store, newKey, as, whole } = await open();
    const member = await newKey({ subjects: [ADA, 'acme:team'] });
    await newKey({ subjects: ['acme:ben', 'acme:team'] });
    const inOthers = (where) => as(member).deleteSubject(ADA, { alsoErase: { speaker: 'Ada', ...where } });
    await failsWith(inOthers({ subjects: ['acme:team', 'other:team'] }), 'forbidden');
    await failsWith(inOthers({ prefix: 'acme:team' }), 'forbidden');
    await failsWith(as(member).deleteSubject('acme:team'), 'forbidden');
    await failsWith(as(member).deleteSubject('other:team'), 'forbidden');
    await failsWith(as(await newKey({ access: 'read' })).deleteSubject(ADA), 'forbidden');
    const headers = { Authorization: `Bearer ${member.secret}` };
    expect(
      (await fetch(`${url}/v1/subjects/${ADA}/delete?scope=work`, { method: 'POST', headers })).status,
    ).toBe(400);
    for (const subject of [ADA, 'acme:team', 'other:team'])
      expect(await said(whole(subject))).toHaveLength(2);
    expect(await listKeys(internalsOf(store))).toHaveLength(4);
  });

  it('keeps the subject when it is interrupted, and finishes when it is repeated', async () => {
    const { store, whole } = await open();
    const alsoErase = { speaker: 'Ada', prefix: '' };
    const stop = new AbortController();
    await failsWith(
      store.deleteSubject(ADA, { alsoErase, signal: stop.signal, onProgress: () => stop.abort() }),
      'aborted',
    );
    expect(await said(whole(ADA))).toHaveLength(2);
    expect(await store.deleteSubject(ADA, { alsoErase })).toMatchObject({
      elsewhere: [{ subject: 'other:team' }],
    });
  });

  it('is not undone by a consolidation that was under way', async () => {
    let during = async () => {};
    const { store } = await open({ accept: () => during().then(() => 'apply') });
    during = () => store.deleteSubject(ADA);
    await say(store.subject(ADA), 'I am allergic to sesame.');
    expect(await tablesWith(store, /sesame/i)).toEqual([]);
    expect(await tablesWith(store, /quillon/i)).toEqual(['feed']);
  });
});

it("leaves none of their words in SQLite's file", async () => {
  const database = join(scratchFolder(), 'memory.db');
  const store = await testStore({ database });
  await store.subject(ADA).add('I live in Zanzibar.');
  expect(await store.deleteSubject(ADA)).toMatchObject({ scrubPending: false });
  expect(['', '-wal'].map((ending) => readFileSync(database + ending, 'latin1')).join()).not.toMatch(
    /zanzibar|quillon/i,
  );
});

it.each([
  [{ speaker: 'Ada' }, 'invalid_input', /one of subjects, prefix/],
  [{ prefix: '' }, 'invalid_input', /one of speaker, where/],
  [{ where: {}, prefix: '' }, 'invalid_input', /must have an entry/],
  [{ speaker: 'Ada', subjects: Array(1_001).fill('team') }, 'limit_exceeded', /1000/],
])('refuses a bad alsoErase: %#', async (alsoErase, code, message) => {
  await expect((await testStore()).deleteSubject(ADA, { alsoErase })).rejects.toMatchObject({
    code,
    message: expect.stringMatching(message),
  });
});

it('deletes from the command', async () => {
  const { run, json } = testCli();
  await run(['--subject', 'ada', 'remember', 'I live in Zanzibar.']);
  await run(['--subject', 'team', '--speaker', 'Ada', 'remember', 'I sit by the window.']);
  const { stdout } = await run(['delete-subject', 'ada', '--speaker', 'Ada', '--prefix', '']);
  expect(stdout).toBe(
    'Deleted "ada", with 1 memory and 1 message.\n  Deleted 1 memory and 1 message in "team".\n',
  );
  expect((await json(['subjects'])).items).toEqual([]);
});
