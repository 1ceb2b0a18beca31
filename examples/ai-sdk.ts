// npx tsx examples/ai-sdk.ts
import { generateText } from 'ai';
import { openStore } from 'sediment-memory';
import { memoryTools, withMemory } from 'sediment-memory/ai-sdk';
import { chatModel } from './chat-model.js';

const store = await openStore({ database: ':memory:' });
const memory = store.subject('maya');

await generateText({
  model: withMemory(chatModel, memory, { conversation: 'monday' }),
  prompt: "I'm allergic to peanuts.",
});
// The middleware has begun this in the background. In real use there is time for it between conversations.
await memory.consolidate();

const { text } = await generateText({
  model: withMemory(chatModel, memory, { conversation: 'friday' }),
  tools: memoryTools(store, { subject: 'maya' }),
  prompt: 'Suggest a snack for the train.',
});
console.log(text);

await store.close();
