import { describe, expect, it } from 'vitest';
import { failure, serve } from '../../../test/support/provider-servers.js';
import { openEncoders } from '../open-encoders.js';
import { isRemoteEmbedder } from './remote-embedder.js';

const embed = async (options, texts, purpose = 'document') =>
  (await openEncoders(options).embedder()).model.embed(texts, purpose);

describe('a remote embedder', () => {
  it("stays within OpenAI's limits, and returns unit vectors in the texts' order", async () => {
    const { url, requests } = await serve(({ path, body: { input, encoding_format } }) => {
      const sizes: number[] = input.map((text: string) => text.length);
      const tooLarge = input.length > 2048 || sizes.reduce((sum, size) => sum + size) > 300_000;
      if (path !== '/v1/embeddings' || encoding_format !== 'float') return failure(400, 'Bad request');
      if (tooLarge || sizes.some((size) => size === 0 || size > 8192)) return failure(400, 'Bad input');
      const data = sizes.map((size, index) => ({ index, embedding: size > 100 ? [0, 2] : [3, 4] }));
      return { body: { data: data.reverse() } };
    });
    const texts = ['', ...Array(60).fill('f3'.repeat(20_000)), ...Array(2100).fill('short')];
    const options = { embedder: 'openai:text-embedding-3-small', embedderUrl: url, embedderKey: 'test-key' };

    const vectors = (await embed(options, texts)).map(({ vector }) => [...vector]);

    expect(vectors).toEqual(texts.map((text) => (text.length > 100 ? [0, 1] : [0.6, 0.8].map(Math.fround))));
    expect(requests[0]?.headers.authorization).toBe('Bearer test-key');
  });

  it('halves a batch that a server refuses, and remembers the size that it took', async () => {
    const { url, requests } = await serve(({ body: { input } }) =>
      input.length > 10
        ? failure(400, 'No.')
        : { body: { data: input.map((text, index) => ({ index, embedding: [1, Number(text)] })) } },
    );
    const { model } = await openEncoders({ embedder: 'openai-compatible:x', embedderUrl: url }).embedder();
    const numbers = [...Array(40).keys()];
    const embeddings = await model.embed(numbers.map(String), 'document');
    expect(embeddings.map(({ vector: [one, number] }) => Math.round(number / one))).toEqual(numbers);
    await model.embed(numbers.map(String), 'document');
    expect(requests.map(({ body }) => body.input.length)).toEqual([40, 20, ...Array(8).fill(10)]);
  });

  it("uses Ollama's native route", async () => {
    const { url, requests } = await serve(() => ({ body: { embeddings: [[0, 5]] } }));
    const [embedding] = await embed({ embedder: 'ollama:nomic', embedderUrl: url }, ['tea'], 'query');
    expect(embedding?.vector).toEqual(Float32Array.of(0, 1));
    expect(requests).toMatchObject([{ path: '/api/embed', body: { model: 'nomic', input: ['tea'] } }]);
  });

  it("takes an AI SDK model, and keeps to that model's batch size", async () => {
    const sizes: number[] = [];
    const model = {
      provider: 'acme',
      modelId: 'small',
      maxEmbeddingsPerCall: 2,
      async doEmbed({ values }: { values: string[] }) {
        sizes.push(values.length);
        return { embeddings: values.map(() => [1, 0]) };
      },
    };
    expect([model, 'ollama:x', 'Xenova/all-MiniLM-L6-v2', 'C:\\models'].map(isRemoteEmbedder)).toEqual([
      true,
      true,
      false,
      false,
    ]);
    expect(await embed({ embedder: model }, ['a', 'b', 'c'], 'document')).toHaveLength(3);
    expect(sizes).toEqual([2, 1]);
  });

  it.each([[[[1, 0]]], [[[1, 0], [1]]], [null]])(
    'refuses %j as the vectors of two texts',
    async (embeddings) => {
      const { url } = await serve(() => ({ body: { embeddings } }));
      const embedding = embed({ embedder: 'ollama:nomic', embedderUrl: url }, ['a', 'b'], 'document');
      await expect(embedding).rejects.toMatchObject({ code: 'model_output' });
    },
  );
});
