import { join } from 'node:path';
import { expect, it } from 'vitest';
import { internalsOf } from '../../src/store/open-store.js';
import { scratchFolder } from '../support/databases.js';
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
