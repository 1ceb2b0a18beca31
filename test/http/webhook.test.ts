import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { startWebhook } from '../../src/http/webhook.js';
import { internalsOf } from '../../src/store/open-store.js';
import { testCli } from '../support/cli.js';
import { databases } from '../support/databases.js';
import { testStore } from '../support/stores.js';

const secret = `whsec_${randomBytes(32).toString('base64')}`;
const eventually = (check) => vi.waitFor(check, { timeout: 20_000, interval: 10 });

/** Verifies each request with the standard's own library. It answers with `statuses` in turn, and then with 204. */
async function receiver(...statuses) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const payload = new Webhook(secret).verify(await text(request), request.headers);
    requests.push({ ...payload, id: request.headers['webhook-id'], path: request.url });
    const status = statuses.shift() ?? 204;
    if (status !== 'silence') response.writeHead(status, { Location: '/elsewhere' }).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}/hook`, requests };
}

async function deliver(store, url) {
  const failures = [];
  const onFailure = ({ code }, status) => failures.push([code, status]);
  const webhook = await startWebhook(internalsOf(store).storage, { url, secret, pollMs: 10, onFailure });
  onTestFinished(() => webhook.stop());
  return { ...webhook, failures };
}

describe.each(databases)('the webhook on $name', ({ create }) => {
  it('posts what happens from now on, signed and in order, and repeats what is refused', async () => {
    const store = await testStore({ database: await create() });
    await store.subject('ada').remember('This was before.');
    const { nextCursor } = await store.changes();
    const { url, requests } = await receiver(204, 500, 307);
    const { failures } = await deliver(store, url);
    for (const subject of ['ada', 'noor', 'maya']) await store.subject(subject).remember('I keep bees.');

    await eventually(() => expect(requests).toHaveLength(5));
    const { items } = await store.changes({ after: nextCursor });
    expect(requests).toEqual(
      [0, 1, 1, 1, 2]
        .map((index) => items[index])
        .map((data) => ({ type: 'memory.created', timestamp: data.at, data, id: data.id, path: '/hook' })),
    );
    expect(failures).toEqual([
      ['unavailable', 500],
      ['unavailable', 307],
    ]);
  });

  it('carries on after a stop in mid-request, and shares the work among processes', async () => {
    const database = await create();
    const stores = [await testStore({ database }), await testStore({ database })];
    const { url, requests } = await receiver(204, 'silence');
    const first = await deliver(stores[0], url);
    const remember = (subject) => stores[1].subject(subject).remember('I keep bees.');
    for (const subject of 'ab') await remember(subject);
    await eventually(() => expect(requests).toHaveLength(2));
    await first.stop();
    for (const subject of 'cd') await remember(subject);

    const others = await Promise.all(stores.map((store) => deliver(store, url)));
    for (const subject of 'ef') await remember(subject);
    await eventually(() => expect(requests.at(-1).data.subject).toBe('f'));
    await Promise.all(others.map(({ stop }) => stop({ drain: true })));
    expect(requests.map(({ data }) => data.subject).join('')).toBe('abbcdef');
    expect(first.failures).toEqual([]);
  });
});

it('is delivered by the worker, which says when it fails', async () => {
  const { url, requests } = await receiver(503);
  const { run, json } = testCli({ SEDIMENT_WEBHOOK_SECRET: secret });
  const work = () => run(['worker', '--until-idle', '--webhook', url]);
  await run(['add', 'I work at Larkfield.', '--no-consolidate']);
  const result = await work();
  expect(result).toMatchObject({ code: 6, stderr: expect.stringContaining('answered with status 503') });
  expect((await work()).code).toBe(0);
  expect(requests.at(-1).data).toEqual((await json(['changes', '--all-subjects'])).items[0]);
  expect((await run(['changes'])).stdout).toMatch(/created +m_\w+\nNext: --after \w+/);
});

it.each([
  [{ url: 'ftp://example.com' }, 'webhook: must begin'],
  [{ url: 'hooks' }, 'webhook: must begin'],
  [{ url: 'https://me:password@example.com' }, 'no name or password'],
  [{ secret: undefined }, 'webhookSecret: must be'],
  [{ secret: 'whsec_c2hvcnQ=' }, '24 to 64 bytes'],
])('refuses to start with %j', async (options, message) => {
  const { storage } = internalsOf(await testStore());
  const { url } = await receiver();
  await expect(startWebhook(storage, { url, secret, ...options })).rejects.toMatchObject({
    code: 'invalid_input',
    message: expect.stringContaining(message),
  });
});
