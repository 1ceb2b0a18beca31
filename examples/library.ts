// npx tsx examples/library.ts
import { openStore } from 'sediment-memory';

const store = await openStore({ database: ':memory:' });
const memory = store.subject('maya', { speaker: 'Maya' });

await memory.add([{ role: 'user', content: 'I live in Seoul.', at: '2026-01-12' }], {
  conversation: 'winter',
});
await memory.add([{ role: 'user', content: 'I moved to Austin last week.', at: '2026-10-29' }], {
  conversation: 'autumn',
});
await memory.consolidate();

for (const asOf of [undefined, '2026-03-01']) {
  const { hits } = await memory.recall('Where does Maya live?', { only: 'memories', limit: 1, asOf });
  console.log(`${asOf ?? 'Now'}: ${hits[0]?.text}`);
}

const { text } = await memory.context('Plan a weekend near home', { tokens: 500 });
console.log(text);

await store.close();
