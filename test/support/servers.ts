import { onTestFinished } from 'vitest';
import { connect } from '../../src/http/client/index.js';
import { startServer } from '../../src/http/server.js';
import { createKey } from '../../src/ledger/access.js';
import { internalsOf } from '../../src/store/open-store.js';
import { testStore } from './stores.js';

/** A new store behind a real server on loopback. It consolidates only when asked, unless the options say otherwise. */
export async function testServer(options = {}, storeOptions = {}) {
  const store = await testStore(storeOptions);
  const newKey = (grant = {}) =>
    createKey(internalsOf(store), {
      access: 'write',
      subjects: [],
      prefixes: grant.subjects ? [] : [''],
      ...grant,
    });
  const key = options.requireKey ? (await newKey()).secret : undefined;
  const events = [];
  const server = await startServer(store, { port: 0, consolidate: false, ...options }, (event) =>
    events.push(event),
  );
  onTestFinished(() => server.stop());
  return { ...server, store, events, key, newKey, client: connect({ url: server.url, key, retries: 0 }) };
}
