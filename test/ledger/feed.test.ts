import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { connect } from '../../src/http/client/index.js';
import { transact } from '../../src/ledger/binding.js';
import { appendToFeed } from '../../src/ledger/feed.js';
import { internalsOf } from '../../src/store/open-store.js';
import { databases } from '../support/databases.js';
import { testServer } from '../support/servers.js';
import { say, testStore, testSubject } from '../support/stores.js';

const idOf = ({ results }) => results[0].affected[0].memoryId;

/** Gives a function that reads on from where it last stopped, as `[type, id]`. */
function follow(source, limit = 100) {
  let after: string | undefined;
  return async () => {
    const seen = [];
    for (;;) {
      const { items, nextCursor } = await source.changes({ after, limit });
      after = nextCursor;
      seen.push(...items.map(({ type, memoryId, candidateId }) => [type, memoryId ?? candidateId]));
      if (items.length < limit) return seen;
    }
  };
}

describe.each(databases)('the change feed on $name', ({ name, create }) => {
  const open = async () => testSubject({ database: await create() });

  it("tells a memory's life, with none of its words", async () => {
    const { memory } = await open();
    const next = follow(memory, 2);
    const id = idOf(await memory.remember('Deploys happen on Tuesdays.', { kind: 'rule' }));
    await memory.remember('Deploys happen on Tuesdays.', { kind: 'rule' });
    await memory.correct(id, 'Deploys happen on Mondays.');
    await memory.confirm(id);
    await memory.feedback(id, 'helpful');
    await memory.resolve(id);
    await memory.reopen(id);
    await memory.retract(id);
    const { items } = await memory.changes();
    expect(items.at(-1).changeId).toBe((await memory.show(id)).changeId);
    expect(JSON.stringify(items)).not.toMatch(/deploys|days/i);
    await memory.erase({ memoryId: id, dryRun: true });
    await memory.erase({ memoryId: id });

    const types = 'created confirmed revised confirmed resolved reopened retracted erased'.split(' ');
    expect(await next()).toEqual(types.map((type) => [type, id]));
    expect(await next()).toEqual([]);
    expect((await memory.changes({ after: items[0].cursor, limit: 1 })).items).toEqual([items[1]]);
  });

  it('drops old items but for erasures, and tells only a reader who has missed some', async () => {
    const { memory } = await open();
    const [current, behind] = [follow(memory), follow(memory)];
    const rule = async (text) => idOf(await memory.remember(text, { kind: 'rule' }));
    const skipDays = (days) => vi.setSystemTime(Date.now() + days * 86_400_000);
    onTestFinished(() => void vi.useRealTimers());

    const erased = await rule('Deploys happen on Tuesdays.');
    await behind();
    await memory.erase({ memoryId: erased });
    await rule('Commit messages are in English.');
    skipDays(60);
    const kept = await rule('Every query needs an index.');
    expect(await current()).toHaveLength(4);
    skipDays(60);
    const latest = await rule('Passwords rotate each quarter.');

    expect(await current()).toEqual([['created', latest]]);
    const left = [
      ['erased', erased],
      ['expired', null],
      ['created', kept],
      ['created', latest],
    ];
    expect(await behind()).toEqual(left);
    expect(await follow(memory)()).toEqual(left);
  });

  it('tells which value is current, in whatever order they arrive and go', async () => {
    const { store, memory } = await open();
    const next = follow(memory);
    const tell = async (content, at) => {
      await say(memory, content, { at });
      return next();
    };
    const [[, first]] = await tell('I work at Larkfield.', '2026-01-10');
    const [[, second], ...displaced] = await tell('I work at Tidewell now.', '2026-04-10');
    expect(displaced).toEqual([['superseded', first]]);
    const [[, late], ...outdated] = await tell('I work at Norvale.', '2025-02-01');
    expect(outdated).toEqual([['superseded', late]]);

    await store.rebuild();
    expect(await next()).toEqual([]);
    await memory.erase({ memoryId: second });
    expect(await next()).toEqual([
      ['restored', first],
      ['erased', second],
    ]);
  });

  it('reads back from the end, page by page', async () => {
    const { memory } = await open();
    for (const text of ['Tea is at four.', 'Lunch is at one.', 'The gate is green.'])
      await memory.remember(text);
    const back = (after) => memory.changes({ newestFirst: true, limit: 2, after });
    const first = await back();
    const second = await back(first.nextCursor);
    expect([...first.items, ...second.items]).toEqual((await memory.changes()).items.toReversed());
    expect((await back(second.nextCursor)).items).toEqual([]);
  });

  it('tells of a candidate that waits for a person', async () => {
    const { store, memory } = await open();
    const id = idOf(await memory.remember('Deploys happen on Tuesdays.'));
    const next = follow(memory);
    await next();
    const agent = store.subject('tester', { writer: 'agent' });
    const { candidateId } = await agent.correct(id, 'Deploys happen on Mondays.');
    expect(await next()).toEqual([['held', candidateId]]);
    await memory.decide(candidateId, { action: 'apply' });
    expect(await next()).toEqual([
      ['revised', id],
      ['reviewed', candidateId],
    ]);
  });

  it('keeps to the scopes in view, and tells the one that a memory leaves', async () => {
    const { store } = await open();
    const [work, home, owner] = ['work', 'home', '*'].map((scope) => store.subject('tester', { scope }));
    const id = idOf(await work.remember('Standup is at nine.'));
    expect(await follow(home)()).toEqual([]);
    await owner.move(id, 'home');
    await home.retract(id);
    expect((await follow(work)()).map(([type]) => type)).toEqual(['created', 'moved']);
    expect((await follow(home)()).map(([type]) => type)).toEqual(['moved', 'retracted']);
  });

  it('keeps only the news of an erasure, and announces a restored export', async () => {
    const { store, memory } = await open();
    const first = idOf(await memory.remember('Deploys happen on Tuesdays.'));
    const second = idOf(await memory.remember('I keep bees.'));
    const behind = follow(store);
    await behind();
    await memory.erase({ memoryId: first });
    const stream = new PassThrough();
    const [exported] = await Promise.all([
      text(stream),
      store.subject('tester', { scope: '*' }).export(stream),
    ]);
    await memory.erase({ everything: true });

    const erased = [first, second].map((id) => ['erased', id]);
    expect(await behind()).toEqual(erased);
    expect(await follow(memory)()).toEqual(erased);
    await store.subject('copy').import(new Blob([exported]));
    expect(await behind()).toEqual([['created', second]]);
  });

  it('reads through a long backlog, or past it', async () => {
    const { store, memory, workspace } = await open();
    const erasures = (count) =>
      Array.from({ length: count }, (_, n) => ({ type: 'erased', memoryId: `${n}` }));
    const append = (items) => transact(workspace, (binding) => appendToFeed(binding, items));
    await append(erasures(2_100).map((item) => ({ ...item, scope: 'elsewhere' })));
    await append(erasures(1));
    expect((await memory.changes()).items).toHaveLength(1);
    await append(erasures(1_100));
    const { items, nextCursor } = await store.changes({ after: 'now' });
    expect([items, (await store.changes({ after: nextCursor })).items]).toEqual([[], []]);
    expect(await follow(store, 1_000)()).toHaveLength(3_201);
  });

  it('shows every reader every item once, under concurrent writers', async () => {
    const database = await create();
    const stores = [await testStore({ database }), await testStore({ database })];
    const readers = stores.map((store) => ({ next: follow(store, 3), seen: [] }));
    let writing = true;
    const reading = readers.map(async ({ next, seen }) => {
      for (let more = true; more; ) {
        more = writing;
        seen.push(...(await next()));
        await new Promise(setImmediate);
      }
    });
    const written = await Promise.all(
      ['a', 'b', 'c', 'd'].map(async (subject, index) => {
        const memory = stores[index % 2].subject(subject);
        const id = idOf(await memory.remember('The gate code is 0.'));
        for (const code of [1, 2, 3]) await memory.correct(id, `The gate code is ${code}.`);
        await memory.retract(id);
        return id;
      }),
    );
    writing = false;
    await Promise.all(reading);

    const [{ seen }, other] = readers;
    expect(other.seen).toEqual(seen);
    for (const id of written) {
      const types = seen.flatMap(([type, memoryId]) => (memoryId === id ? type : []));
      expect(types).toEqual(['created', 'revised', 'revised', 'revised', 'retracted']);
    }
  });

  // SQLite has one writer at a time.
  it.runIf(name === 'PostgreSQL')('misses nothing that commits after a later change was read', async () => {
    const { store } = await open();
    const next = follow(store);
    await transact(internalsOf(store).workspace('slow'), async (binding) => {
      await appendToFeed(binding, [{ type: 'erased', memoryId: 'early' }]);
      const id = idOf(await store.subject('quick').remember('I keep bees.'));
      expect(await next()).toEqual([['created', id]]);
    });
    expect(await next()).toEqual([['erased', 'early']]);
  });

  it('shows a key the subjects that it covers, and refuses a wrong cursor', async () => {
    const { client, url, newKey } = await testServer({ requireKey: true }, { database: await create() });
    for (const subject of ['acme:ada', 'other', 'noor'])
      await client.subject(subject).remember('I keep bees.');
    const { secret } = await newKey({ access: 'read', subjects: ['noor'], prefixes: ['acme:'] });
    const subjectsIn = async (source) => (await source.changes()).items.map(({ subject }) => subject);
    expect(await subjectsIn(client)).toEqual(['acme:ada', 'other', 'noor']);
    expect(await subjectsIn(connect({ url, key: secret }))).toEqual(['acme:ada', 'noor']);
    expect(await subjectsIn(client.subject('other'))).toEqual(['other']);

    const { nextCursor } = await client.changes();
    await expect((await testStore()).changes({ after: nextCursor })).rejects.toMatchObject({
      code: 'stale_cursor',
    });
    for (const options of [{ after: 'yesterday' }, { limit: 1_001 }, { cursor: nextCursor }])
      await expect(client.changes(options)).rejects.toMatchObject({ code: 'invalid_input' });
  });
});
