// npx tsx examples/documents.ts
import { openStore } from 'sediment-memory';

const store = await openStore({ database: ':memory:' });
const memory = store.subject('acme');

for (const euros of [150, 180]) {
  const data = `<h2>Flights</h2><p>Book economy.</p><h2>Hotels</h2><p>A hotel may cost ${euros} euros a night.</p>`;
  const { added, removed } = await memory.import({ name: 'policy.html', data }, { document: 'travel' });
  console.log(`Added ${added} and removed ${removed}.`);

  const [source] = (await memory.ask('How much may a hotel cost?')).citations;
  console.log(`"${source?.quote}" (${source?.document?.name}, ${source?.document?.heading})`);
}

for (const { name, sections } of (await memory.documents()).items)
  console.log(`${name}: ${sections} sections`);

await store.close();
