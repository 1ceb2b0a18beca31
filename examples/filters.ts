// npx tsx examples/filters.ts
import { openStore } from 'sediment-memory';

const store = await openStore({ database: ':memory:' });
const memory = store.subject('maya');

await memory.add(
  [
    { role: 'user', content: 'I need a refund for my flight.' },
    { role: 'assistant', content: 'I have asked the airline.' },
  ],
  { conversation: 'ticket-1', metadata: { channel: 'web', priority: 3 } },
);
await memory.add('Is there a meal on my flight?', {
  conversation: 'ticket-2',
  metadata: { channel: 'ios', priority: 1 },
});
await memory.remember('Always book flights in economy.', { kind: 'rule', tags: ['travel'] });

const where = { channel: { in: ['web', 'ios'] }, priority: { gte: 2 } };
const urgent = await memory.recall('my flight', { where, limit: 1 });
console.log(`Urgent: ${urgent.hits.map(({ text }) => text)}`);

const rules = await memory.list({ kinds: ['rule'], tags: ['travel'] });
console.log(`Rules: ${rules.items.map(({ claim }) => claim)}`);

for (const { role, text } of (await memory.messages({ conversation: 'ticket-1' })).items)
  console.log(`${role}: ${text}`);

await store.close();
