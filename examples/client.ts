// Start `sediment serve`, then: npx tsx examples/client.ts
import { connect, SedimentError } from 'sediment-memory/client';

const store = connect({
  url: process.env.SEDIMENT_URL ?? 'http://127.0.0.1:7733',
  key: process.env.SEDIMENT_KEY,
});
const memory = store.subject('example:client');

await memory.add("I'm allergic to peanuts.");
// The server does this by itself within moments. Calling it waits for the result.
await memory.consolidate();

const { answer, citations } = await memory.ask('What am I allergic to?');
console.log(`Answer: ${answer} (from "${citations[0]?.quote}")`);

try {
  await memory.show('no-such-memory');
} catch (error) {
  if (!(error instanceof SedimentError)) throw error;
  console.log(`Errors keep their codes: ${error.code}`);
}

await memory.erase({ everything: true });
