// npx tsx examples/team.ts
import { openStore } from 'sediment-memory';

const store = await openStore({ database: ':memory:' });
await store.subject('team').remember('Deploys happen on Tuesdays.');

const ada = store.subject('ada', { speaker: 'Ada', alsoRead: ['team'] });
await ada.remember('I am away on Tuesday mornings.'); // Kept for Ada alone.

const { hits } = await ada.recall('When do deploys happen?');
for (const { subject, text } of hits) console.log(`${subject}: ${text}`);
console.log((await ada.context('Can I help with the deploy on Tuesday?', { tokens: 300 })).text);

await store.close();
