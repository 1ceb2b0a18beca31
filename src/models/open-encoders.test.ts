import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { startFakeHub } from '../../test/support/fake-hub.js';
import type { Embedder, Embedding, Loaded } from './encoder-interfaces.js';
import { defaultModels } from './local/catalog.js';
import { findModel } from './local/model-source.js';
import { openEncoders } from './open-encoders.js';

const encoders = openEncoders({ reranker: true });
let embedder: Embedder;

function loaded<Model>({ model, notice }: Loaded<Model>) {
  if (!model) throw new Error(notice);
  return model;
}

const cosine = (a?: Embedding, b?: Pick<Embedding, 'vector'>) =>
  a?.vector.reduce((sum, value, index) => sum + value * (b?.vector[index] as number), 0) as number;

beforeAll(async () => {
  embedder = loaded(await encoders.embedder());
});
afterEach(() => vi.unstubAllEnvs());
afterAll(() => encoders.close());

describe('the embedder', () => {
  test('puts a question nearer to its answer than to other text', async () => {
    const [query] = await embedder.embed(['Which pet do I have?'], 'query');
    const [dog, tax] = await embedder.embed(['We adopted a beagle.', 'The tax return is due.'], 'document');
    expect(cosine(query, query)).toBeCloseTo(1);
    expect(cosine(query, dog)).toBeGreaterThan(cosine(query, tax) + 0.2);
  });

  test('gives a text the same embedding in any batch, and keeps the order', async () => {
    const others = Array.from({ length: 40 }, (_, index) => `Note ${index}.`);
    const [alone] = await embedder.embed(['I keep bees.'], 'document');
    const together = await embedder.embed(others.toSpliced(21, 0, 'I keep bees.'), 'document');
    expect(together).toHaveLength(41);
    expect(together[21]).toEqual(alone);
  });

  test('gives sign bits for each piece, and reads special tokens as text', async () => {
    const [typed] = await embedder.embed(['Tea [SEP]'], 'document');
    expect(typed?.tokens?.pieces).toEqual(['tea', '[', 'sep', ']']);
    expect(typed?.tokens?.signs).toHaveLength(4 * 48);
  });

  test('takes empty, broken and huge texts', async () => {
    const all = await embedder.embed(['', '\0\ud83d', 'x'.repeat(1e6), 'word '.repeat(2e5)], 'document');
    expect(all).toHaveLength(4);
    for (const embedding of all) expect(cosine(embedding, embedding)).toBeCloseTo(1);
    expect(await embedder.embed([], 'document')).toEqual([]);
  });

  test('answers a query ahead of the bulk work before it, which can be cancelled', async () => {
    const controller = new AbortController();
    const texts = Array.from({ length: 5000 }, () => 'Some earlier message.');
    const bulk = embedder.embed(texts, 'document', { signal: controller.signal });
    await embedder.embed(['a query'], 'query');
    controller.abort();
    await expect(bulk).rejects.toMatchObject({ code: 'aborted' });
  });

  test('loads from a folder', async () => {
    const folder = findModel(defaultModels.embedder)?.folder;
    const fromFolder = loaded(await openEncoders({ embedder: folder, download: false }).embedder());
    expect(await fromFolder.embed(['tea'], 'query')).toEqual(await embedder.embed(['tea'], 'query'));
    expect(fromFolder.baseline).toBeCloseTo(embedder.baseline as number, 1);
  });
});

test('an embedder named by its provider is remote, and is checked when opened', async () => {
  expect((await openEncoders({ embedder: 'ollama:all-minilm' }).embedder()).model?.id).toBe(
    'ollama:all-minilm',
  );
  expect(() => openEncoders({ embedder: 'anthropic:any' })).toThrow('no embedding models');
});

describe('converted checkpoints', () => {
  test('the reranker gives the scores of its model card', async () => {
    const scores = await loaded(await encoders.reranker()).score('How many people live in Berlin?', [
      'Berlin had a population of 3,520,031 registered inhabitants in an area of 891.82 square kilometers.',
      'Berlin is well known for its museums.',
    ]);
    expect(scores).toEqual([expect.closeTo(8.607, 0), expect.closeTo(-4.32, 0)]);
  });

  test('the reader finds a span, also beyond its first window', async () => {
    const fact = '🙂 Zoë moved to São Paulo in spring.';
    const passages = [fact, `${'The kettle needs descaling again. '.repeat(60)}${fact}`, ''];
    const spans = await loaded(await encoders.reader()).read('Where did Zoë move?', passages);
    expect(spans.map(([best], index) => best && passages[index]?.slice(best.start, best.end))).toEqual([
      'São Paulo',
      'São Paulo',
      undefined,
    ]);
  });

  test('a model in the wrong role is an error', async () => {
    await expect(openEncoders({ reader: defaultModels.embedder }).reader()).rejects.toThrow(
      "can't be the reader",
    );
  });
});

describe('without a model', () => {
  test('one that is switched off gives no notice', async () => {
    const off = openEncoders({ embedder: false, reader: false });
    expect([await off.embedder(), await off.reader(), await off.reranker()]).toEqual([{}, {}, {}]);
  });

  test('a failed download gives a notice with the remedy, and is not tried again by the next call', async ({
    onTestFinished,
  }) => {
    const file = Buffer.from('{}');
    const hub = await startFakeHub({ 'config.json': file, 'tokenizer.json': file, 'model.onnx': file });
    const cache = mkdtempSync(join(tmpdir(), 'sediment-models-'));
    onTestFinished(() => {
      hub.close();
      rmSync(cache, { recursive: true });
    });
    hub.intercept = (_path, _body, response) => response.destroy();
    vi.stubEnv('HF_ENDPOINT', hub.url);
    vi.stubEnv('HF_HUB_OFFLINE', '');
    vi.stubEnv('SEDIMENT_CACHE', cache);

    const offline = openEncoders({ embedder: 'acme/tiny' });
    expect((await offline.embedder()).notice).toMatch(/keyword only.*sediment models fetch/);
    expect((await offline.embedder()).notice).toBeDefined();
    expect(hub.downloads).toHaveLength(1);
  });

  test('one caller cancelling does not fail another', async () => {
    const shared = openEncoders({});
    const controller = new AbortController();
    const [first, second] = [shared.embedder({ signal: controller.signal }), shared.embedder()];
    controller.abort();
    await expect(first).rejects.toMatchObject({ code: 'aborted' });
    expect((await second).model).toBeDefined();
  });
});

describe('in a process of its own', () => {
  async function run(script: string, runtime: string) {
    const module = new URL('../../dist/models/open-encoders.js', import.meta.url);
    const source = `const encoders = (await import('${module}')).openEncoders({ reranker: true });
      const { model } = await encoders.embedder();
      ${script}`;
    const env = { ...process.env, SEDIMENT_RUNTIME: runtime };
    return promisify(execFile)(process.execPath, ['--input-type=module', '-e', source], { env });
  }

  test.each(['native', 'wasm'])(
    'the %s runtime gives the same results, and lets the process end unclosed',
    async (runtime) => {
      const { stdout, stderr } = await run(
        `const [{ vector }] = await model.embed(['I keep bees.'], 'document');
       const scores = await (await encoders.reranker()).model.score('bees', ['I keep bees.']);
       console.log(JSON.stringify({ runtime: model.runtime, vector: [...vector], scores }));`,
        runtime,
      );
      const result = JSON.parse(stdout);
      const [expected] = await embedder.embed(['I keep bees.'], 'document');
      const [score] = await loaded(await encoders.reranker()).score('bees', ['I keep bees.']);
      expect(result).toMatchObject({ runtime, scores: [expect.closeTo(score as number, 0)] });
      expect(cosine(expected, result)).toBeGreaterThan(0.99);
      expect(stderr).toBe('');
    },
  );

  test('process.exit in the middle of inference is a clean exit', async () => {
    const script = `model.embed(Array(200).fill('a longer message '.repeat(30)), 'document', { onProgress: () => process.exit(0) });`;
    expect(await run(script, 'native')).toEqual({ stdout: '', stderr: '' });
  });
});
