// Only type-checked: what a program on AI SDK 7 writes, with a model of that version.
import { streamText, wrapLanguageModel } from 'ai';
import { anthropic } from 'ai-7-anthropic';
import { openStore } from 'sediment-memory';
import { memoryMiddleware, memoryTools, withMemory } from 'sediment-memory/ai-sdk';

const model = anthropic('claude-haiku-4-5');
const store = await openStore({ model });
const memory = store.subject('maya');

streamText({
  model: withMemory(model, memory),
  tools: memoryTools(store, { subject: 'maya' }),
  prompt: 'Hi',
});
streamText({ model: wrapLanguageModel({ model, middleware: memoryMiddleware(memory) }), prompt: 'Hi' });
