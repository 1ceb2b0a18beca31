// npx tsx examples/profile.ts
import { openStore } from 'sediment-memory';

const store = await openStore({
  database: ':memory:',
  profile: {
    home: 'The town where the user lives',
    allergies: { description: 'What the user is allergic to', many: true },
    car: 'The car that the user drives',
  },
});
const memory = store.subject('maya', { speaker: 'Maya' });

async function tell(at: string, ...messages: string[]): Promise<void> {
  await memory.add(messages.map((content) => ({ role: 'user', content, at })));
  await memory.consolidate();
  for (const [name, field] of Object.entries((await memory.profile()).fields))
    console.log(`${name}: ${field ? `${field.value} ("${field.citations[0]?.quote}")` : 'unknown'}`);
}

await tell(
  '2026-01-12',
  'I live in Seoul.',
  "I'm allergic to peanuts and latex.",
  'My brother drives a Kia.',
);
await tell('2026-10-29', 'I moved to Austin last week.');

await store.close();
