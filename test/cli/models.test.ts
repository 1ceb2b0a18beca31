import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { defaultModels } from '../../src/models/local/catalog.js';
import { fetchModel } from '../../src/models/local/fetch-model.js';
import { testCli } from '../support/cli.js';
import { scratchFolder } from '../support/databases.js';
import { startFakeHub } from '../support/fake-hub.js';

test('a model that was fetched ahead of time works offline', async () => {
  const { folder, release } = await fetchModel(defaultModels.embedder);
  const hub = await startFakeHub(
    Object.fromEntries(release.files.map(({ path }) => [path, readFileSync(join(folder, path))])),
  );
  onTestFinished(() => hub.close());
  const cli = testCli({
    SEDIMENT_CACHE: scratchFolder(),
    SEDIMENT_EMBEDDER: 'acme/tiny',
    HF_ENDPOINT: hub.url,
    HF_HUB_OFFLINE: '',
  });

  expect((await cli.json(['models'])).models[0]).toMatchObject({ name: 'acme/tiny', state: 'missing' });
  expect(hub.downloads).toEqual([]);
  expect((await cli.json(['models', 'fetch'])).models).toMatchObject([
    { role: 'embedder', used: true, state: 'ready' },
    { role: 'reader', used: false, state: 'missing' },
    { role: 'reranker', used: false, state: 'missing' },
    { role: 'selector', used: false, state: 'missing' },
    { role: 'comparer', used: false, state: 'missing' },
  ]);
  expect(await cli.run(['add', 'I keep bees.'], { env: { HF_HUB_OFFLINE: '1' } })).toMatchObject({
    code: 0,
    stderr: '',
  });
});

test('a fetch that fails names the model and the cause', async () => {
  const cli = testCli({ SEDIMENT_CACHE: scratchFolder(), HF_HUB_OFFLINE: '1' });
  const { code, stderr } = await cli.run(['models', 'fetch', 'reader']);
  expect(code).not.toBe(0);
  expect(stderr).toMatch(/reader \S+.*HF_HUB_OFFLINE/);
});
