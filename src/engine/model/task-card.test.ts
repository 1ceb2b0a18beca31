import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { chatCompletion, failure, serve } from '../../../test/support/provider-servers.js';
import { scriptedModel } from '../../../test/support/scripted-model.js';
import { smallCard } from '../../../test/support/small-card.js';
import { openOperations } from '../../operations/index.js';

const INPUT =
  'Today is 2026-06-01.\nNew event [f57]: Ines paid $& more.\nKnown events:\n[f2] Ines ran. (2026-03-01)';
const SYSTEM = '  Do TEMPORAL; emit {json}.\n';
const USER = 'Date 2026-06-01\nEvent [f57] Ines paid $& more.\nOthers:\n[f2] Ines ran. @ 2026-03-01';
const messages = [
  { role: 'system', content: SYSTEM },
  { role: 'user', content: USER },
];
const content = '{"event_date": null, "precision": null, "links": []}';

async function cardFile(text: string) {
  const folder = await mkdtemp(join(tmpdir(), 'sediment-card-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  await writeFile(join(folder, 'card.json'), text);
  return join(folder, 'card.json');
}

describe('a task card', () => {
  it('is sent byte for byte, with its template arguments, greedy decoding and nothing of ours', async () => {
    const { url, requests } = await serve(() => chatCompletion({ content }));
    const card = await cardFile(`\ufeff${JSON.stringify(smallCard)}`);
    await (await openOperations({ model: 'openai-compatible:tuned', modelUrl: url, card })).temporal(INPUT);
    expect(requests[0]?.body).toEqual({
      model: 'tuned',
      messages,
      temperature: 0,
      max_tokens: 4096,
      chat_template_kwargs: { add_generation_prompt: true, enable_thinking: true },
    });
  });

  it('fails rather than go without its template arguments', async () => {
    const { url, requests } = await serve(() => failure(400, 'Unknown field: chat_template_kwargs'));
    const { temporal } = await openOperations({
      model: 'openai-compatible:tuned',
      modelUrl: url,
      card: smallCard,
    });
    await expect(temporal(INPUT)).rejects.toThrow(/chat_template_kwargs/);
    expect(requests).toHaveLength(1);
  });

  it("goes to Ollama as `think`, or as the card's rendered form if the model has no such template", async () => {
    const { url, requests } = await serve(({ body }) =>
      body.think
        ? { status: 400, body: { error: '"tuned" does not support thinking' } }
        : { body: { response: content } },
    );
    await (await openOperations({ model: 'ollama:tuned', modelUrl: url, card: smallCard })).temporal(INPUT);
    const prompt = `<|im_start|>system\n${SYSTEM}<|im_end|>\n<|im_start|>user\n${USER}<|im_end|>\n<|im_start|>assistant\n`;
    expect(requests).toMatchObject([
      { path: '/api/chat', body: { messages, think: true, options: { temperature: 0 } } },
      { path: '/api/generate', body: { raw: true, prompt } },
    ]);
    expect(requests[0]?.body).not.toHaveProperty('format');
  });

  it('leaves the operations that it lacks to the local engine', async () => {
    const card = { tasks: { CLASSIFY: smallCard.tasks.CLASSIFY } };
    const { query } = await openOperations({ model: scriptedModel([]), card });
    expect((await query('Who swims?')).expanded_queries).toContain('Who swims?');
  });

  it('keeps what happened when its COMPACT only lists names', async () => {
    const model = scriptedModel([
      { summary: 'Ines: 2 events about Ines, Bergen.', preserved_entities: ['Ines'] },
    ]);
    const { compact } = await openOperations({ model, card: smallCard, embedder: false });
    const { summary } = await compact(
      '[f1] Ines moved to Bergen on 2026-01-05.\n[f2] Ines adopted a cat on 2026-02-01.',
    );
    expect(summary).toMatch(/moved.*adopted/);
  });

  it.each([
    ['{"tasks": ', /can't read/],
    ['{"tasks": {}}', /none of the nine/],
    ['{"tasks": {"QUERY": {}}}', /card.tasks.QUERY.system_prompt/],
    [
      '{"tasks": {"QUERY": {"system_prompt": "Go", "user_format": {"template": "{q}"}}}}',
      /must have 2 slots/,
    ],
  ])('%s is refused with the reason', async (text, message) => {
    await expect(openOperations({ model: scriptedModel([]), card: await cardFile(text) })).rejects.toThrow(
      message,
    );
  });

  it('is refused without a model', async () => {
    await expect(openOperations({ card: smallCard })).rejects.toThrow(/needs the model/);
  });
});
