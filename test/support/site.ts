import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll } from 'vitest';
import { startServer } from '../../src/http/server.js';
import { openStore } from '../../src/index.js';
import { testBrowser } from './browser.js';
import { databases } from './databases.js';
import { httpError, scriptedModel } from './scripted-model.js';
import { NO_MODELS } from './stores.js';

export const modelFails = Boolean(process.env.SEDIMENT_TEST_FAILING_MODEL);
const failing = modelFails && {
  model: scriptedModel(() => httpError(401, 'Wrong key')),
};

/**
 * One browser and one server for a file's tests, on PostgreSQL if there is one. Each test gets a subject of its own, and
 * writes to it through a second store, as an agent would.
 */
export function testSite(storeOptions = {}) {
  const openPage = testBrowser();
  const endings = [];
  const site = {};
  beforeAll(async () => {
    const options = {
      database: await databases.at(-1).create((end) => endings.push(end)),
      ...NO_MODELS,
      ...storeOptions,
    };
    const store = await openStore(options);
    const served = await openStore({ ...options, ...failing });
    const server = await startServer(served, { port: 0, consolidate: false });
    Object.assign(site, { store, url: server.url });
    endings.push(store.close, served.close, server.stop);
  });
  afterAll(async () => {
    for (const end of endings.reverse()) await end();
  });

  function newSubject(subject = randomUUID()) {
    const { store, url } = site;
    const address = (path) => `${url}/#/${encodeURIComponent(subject)}/${path}`;
    return {
      store,
      subject,
      memory: store.subject(subject, { scope: '*' }),
      as: (options) => store.subject(subject, options),
      address,
      open: (path = 'memories', options = {}) => openPage(address(path), options),
    };
  }
  return { newSubject, openPage };
}
