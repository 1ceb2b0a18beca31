import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { internalsOf } from '../../src/store/open-store.js';
import { databases, scratchFolder } from '../support/databases.js';
import { claims, say, testStore } from '../support/stores.js';

const MESSAGES = Array.from({ length: 600 }, (_, index) => ({ role: 'user', content: `Note ${index}.` }));

it.each(
  Object.entries({
    restored: async (memory) => {
      const path = join(scratchFolder(), 'export.jsonl');
      await memory.export(path);
      return (store) => store.subject('copy').import(path);
    },
    erased: async (memory) => () => memory.erase({ everything: true }),
  }),
)("SQLite answers another subject's reads while one is %s", async (_, prepare) => {
  const store = await testStore({ database: join(scratchFolder(), 'memory.db') });
  const [large, other] = [store.subject('large'), store.subject('other')];
  await large.add(MESSAGES);
  await say(other, 'I live in Porto.');
  const work = await prepare(large);

  // The transaction can't end until the reads have, so reads that waited for it would never return.
  const { storage } = internalsOf(store);
  const { write } = storage;
  const seen = [];
  storage.write = (subject, change) =>
    write(subject, async (transaction) => {
      const result = await change(transaction);
      seen.push({
        claims: await claims(other),
        large: (await large.status()).episodes,
        copy: (await store.subject('copy').status()).episodes,
      });
      return result;
    });
  await work(store);
  expect(seen[0]).toEqual({ claims: ['The user lives in Porto.'], large: MESSAGES.length, copy: 0 });
});

describe.each(databases)('on $name, an add of a long text', ({ create }) => {
  const LONG = 'Some filler goes here. '.repeat(4_000).trim();

  async function subject() {
    const store = await testStore({ database: await create() });
    const rows = internalsOf(store).storage.database.selectFrom('episodes').select('text');
    const texts = async () =>
      (await rows.where('withdrawnAt', 'is', null).orderBy('position').execute()).map(({ text }) =>
        text === LONG ? 'long' : text,
      );
    return { memory: store.subject('maya'), texts };
  }

  it('is stored before a later add', async () => {
    const { memory, texts } = await subject();
    await Promise.all([memory.add(LONG), memory.add('short')]);
    expect(await texts()).toEqual(['long', 'short']);
  });

  it('is edited by a later add with the same id', async () => {
    const { memory, texts } = await subject();
    await Promise.all([LONG, 'short'].map((content) => memory.add([{ id: 'm1', role: 'user', content }])));
    expect(await texts()).toEqual(['short']);
  });

  it("that is refused doesn't hold up a later add", async () => {
    const { memory, texts } = await subject();
    const refused = memory.add([LONG, 'x'.repeat(2_000_000)].map((content) => ({ role: 'user', content })));
    await Promise.all([
      expect(refused).rejects.toMatchObject({ code: 'limit_exceeded' }),
      memory.add('short'),
    ]);
    expect(await texts()).toEqual(['short']);
  });
});
