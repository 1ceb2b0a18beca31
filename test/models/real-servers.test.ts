import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { openLanguageModel } from '../../src/models/language/open-language-model.js';
import { serve } from '../support/provider-servers.js';
import { smallCard } from '../support/small-card.js';
import { testSubject } from '../support/stores.js';

// The model has 135 million parameters. These tests are about the servers' side of the protocol, not about its wit.

const { SEDIMENT_TEST_OLLAMA, SEDIMENT_TEST_LLAMA_CPP } = process.env;
const servers = [
  { name: 'Ollama', model: 'ollama:smollm2', modelUrl: SEDIMENT_TEST_OLLAMA },
  { name: 'llama.cpp', model: 'openai-compatible:smollm2', modelUrl: SEDIMENT_TEST_LLAMA_CPP },
];

const schema = z.object({ colour: z.enum(['mauve', 'ochre']) });
const call = { purpose: 'test', system: 'You are terse.', user: 'Say hello.', schema };

/** Passes requests on to a server, but for their length limit: left alone, the model rambles for minutes. */
async function withShortReplies(serverUrl: string) {
  const { url } = await serve(async ({ path, body }) => {
    if (body.options) body.options.num_predict = 20;
    else body.max_tokens = 20;
    const response = await fetch(new URL(path, serverUrl), { method: 'POST', body: JSON.stringify(body) });
    return { status: response.status, body: await response.text() };
  });
  return url;
}

for (const { name, model, modelUrl } of servers) {
  const options = { modelUrl, modelContextTokens: 4_096, modelRetries: 0, modelTimeoutMs: 110_000 };
  const open = (url = modelUrl) => openLanguageModel(model, { ...options, modelUrl: url })();

  describe.skipIf(!modelUrl)(`a real ${name} server`, () => {
    it('holds the model to a schema that the prompt never mentions', async () => {
      expect(['mauve', 'ochre']).toContain((await open().json(call)).colour);
    });

    it('refuses a prompt that overflows its window, rather than drop the front of it', async () => {
      // Each digit is a token, so this is four times as long as the estimate that lets it through.
      const user = '8'.repeat(9_000);
      await expect(open().json({ ...call, user })).rejects.toMatchObject({ code: 'model_truncated' });
    });

    it('takes the extraction schema, and the message is either read or kept for a retry', async () => {
      const { memory } = await testSubject({ model, ...options, modelUrl: await withShortReplies(modelUrl) });
      await memory.add('I live in Porto.');
      const { episodes, pending, paused, failedBatches } = await memory.consolidate();
      expect(paused).toBeNull();
      expect(episodes + pending).toBe(1);
      // The reply may well run into that limit. Any other failure is the request's fault.
      for (const { error } of failedBatches) expect(error).toContain('cut off by its length limit');
      const { items } = await memory.usage();
      expect(items.find(({ purpose }) => purpose === 'extraction')?.inputTokens).toBeGreaterThan(1_000);
      expect((await memory.recall('Porto')).hits).not.toEqual([]);
    });

    it("takes a card's template arguments, and decodes greedily", async () => {
      const { apply_chat_template_kwargs: templateArguments, rendered_form } = smallCard.chat_template;
      const [system, user] = ['Repeat the JSON exactly. Say nothing else.', '{"colour": "mauve"}'];
      const rendered = rendered_form.replace('{system}', system).replace('{user}', user);
      const exact = { templateArguments, rendered };
      expect(await open(await withShortReplies(modelUrl)).json({ ...call, system, user, exact })).toEqual({
        colour: 'mauve',
      });
    });

    it('stops when it is cancelled', async () => {
      const request = open().json({
        ...call,
        user: 'Count. '.repeat(20),
        signal: AbortSignal.timeout(30),
      });
      await expect(request).rejects.toMatchObject({ code: 'aborted' });
    });
  });
}

it.skipIf(!SEDIMENT_TEST_OLLAMA)('a model that Ollama lacks pauses the work, and is named', async () => {
  const { memory } = await testSubject({ model: 'ollama:absent', modelUrl: SEDIMENT_TEST_OLLAMA });
  await memory.add('I live in Porto.');
  expect(await memory.consolidate()).toMatchObject({
    pending: 1,
    paused: { message: expect.stringContaining('absent') },
  });
});
