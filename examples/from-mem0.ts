// npx tsx examples/from-mem0.ts
// Each step follows the mem0 call that it replaces.
import { openStore } from 'sediment-memory';

// new Memory(config)
const store = await openStore({ database: ':memory:' });
const memory = store.subject('alice');

// add(messages, { userId, runId, metadata })
await memory.add([{ role: 'user', content: 'I prefer window seats.' }], {
  conversation: 'run-1',
  metadata: { topic: 'travel' },
});
await memory.consolidate();

// search(query, { filters, topK })
const { hits } = await memory.recall('seats', { only: 'memories', where: { topic: 'travel' }, limit: 3 });
console.log('Found:', hits[0]?.text);

// getAll({ filters })
for (const { id } of (await memory.list()).items) {
  // update(id, text)
  await memory.correct(id, 'Alice prefers aisle seats.');
  // history(id)
  const { items } = await memory.history(id);
  console.log('History:', items.map(({ claim }) => claim).join(' ← '));
  // delete(id)
  await memory.erase({ memoryId: id });
}

// deleteAll({ userId })
await memory.erase({ everything: true });
await store.close();
