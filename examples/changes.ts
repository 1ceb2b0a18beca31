// npx tsx examples/changes.ts
import { openStore } from 'sediment-memory';

const store = await openStore({ database: ':memory:' });
const memory = store.subject('maya', { speaker: 'Maya' });

// An application would save this beside whatever it keeps in step.
let cursor: string | undefined;

for (const content of ['I live in Seoul.', 'I live in Austin now.']) {
  await memory.add(content);
  await memory.consolidate();

  const { items, nextCursor } = await memory.changes({ after: cursor });
  for (const { type, memoryId } of items) {
    if (memoryId) console.log(`${type}: ${(await memory.show(memoryId)).claim}`);
  }
  cursor = nextCursor;
}

await store.close();
