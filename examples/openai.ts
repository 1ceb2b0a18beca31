// Start `sediment serve --upstream http://127.0.0.1:11434/v1`, then: CHAT_MODEL=qwen3 npx tsx examples/openai.ts
import OpenAI from 'openai';

const { SEDIMENT_URL = 'http://127.0.0.1:7733', SEDIMENT_KEY = 'none', CHAT_MODEL = 'qwen3' } = process.env;

// The base URL is all that this program knows of Sediment.
const openai = new OpenAI({
  baseURL: `${SEDIMENT_URL}/v1/subjects/example:openai/openai`,
  apiKey: SEDIMENT_KEY,
});

/** Each call is a new chat, so only memory can carry anything from one to the next. */
async function chat(content: string): Promise<void> {
  const { data, response } = await openai.chat.completions
    .create({ model: CHAT_MODEL, messages: [{ role: 'user', content }] })
    .withResponse();
  console.log(`> ${content} (memory: ${response.headers.get('sediment-memory')})`);
  console.log(data.choices[0]?.message.content);
}

await chat("I can't have any snack with peanuts.");
await chat('Suggest a snack for the train.');
