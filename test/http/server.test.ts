import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { createApp } from '../../src/http/app.js';
import { connect } from '../../src/http/client/index.js';
import { rateLimiter } from '../../src/http/guards.js';
import { Lane } from '../../src/http/lane.js';
import { MAIN, testCli } from '../support/cli.js';
import { scriptedModel, silence } from '../support/scripted-model.js';
import { testServer } from '../support/servers.js';
import { claims } from '../support/stores.js';

const PATIENTLY = { timeout: 60_000 };
const post = (url, body) => fetch(url, { method: 'POST', body, duplex: 'half' });

/** A write whose body is held back, so that it occupies the server until `finish` is called. */
function slowWrite(url) {
  const outgoing = request(`${url}/v1/subjects/maya/messages`, { method: 'POST', agent: false });
  outgoing.write('{"messages":');
  const status = once(outgoing, 'response').then(([response]) => response.resume().statusCode);
  return { status, finish: () => outgoing.end('"Hello."}') };
}

describe('a server without keys', () => {
  it.each([
    [{}, 200],
    [{ host: 'localhost:7733', origin: 'http://localhost:7733' }, 200],
    [{ host: '[::1]:7733' }, 200],
    [{ origin: 'https://app.example' }, 200],
    [{ host: 'localhost.example' }, 403],
    [{ host: '127.0.0.1.example:7733' }, 403],
    [{ origin: 'https://other.example' }, 403],
    [{ origin: 'http://localhost:3000' }, 403],
    [{ origin: 'null' }, 403],
    [{ 'sec-fetch-site': 'cross-site' }, 403],
    [{ 'x-forwarded-for': '192.0.2.1' }, 403],
    [{ authorization: 'Bearer wrong' }, 401],
  ])('answers %o with %i', async (headers, status) => {
    const { services } = await testServer({ allowOrigin: ['https://app.example'] });
    expect((await createApp(services).request('/v1/subjects', { headers })).status).toBe(status);
  });
});

describe('the server', () => {
  it.each([
    [{}, 401],
    [{ origin: 'https://app.example' }, 401],
    [{ origin: 'https://other.example' }, 403],
    [{ origin: 'http://rebound.example', host: 'rebound.example' }, 403],
  ])('checks the origin of MCP requests before their key: %o gets %i', async (headers, status) => {
    const { services } = await testServer({ allowOrigin: ['https://app.example'] });
    const app = createApp({ ...services, settings: { ...services.settings, requireKey: true } });
    for (const path of ['/mcp', '/v1/subjects/maya/mcp'])
      expect((await app.request(path, { method: 'POST', headers })).status).toBe(status);
  });

  it('consolidates in the background', async () => {
    const { client, url } = await testServer({ consolidate: true });
    await client.subject('maya').add('I live in Porto.');
    await expect
      .poll(() => claims(client.subject('maya')), PATIENTLY)
      .toEqual([expect.stringContaining('Porto')]);
    const metrics = async () => (await fetch(`${url}/metrics`)).text();
    await expect.poll(metrics, PATIENTLY).toContain('sediment_consolidated_episodes_total 1');
  });

  it("counts the model's calls and tokens, and the queue", async () => {
    const model = scriptedModel(() => ({ answer: '', confidence: 0, abstain: true }));
    const { url, client } = await testServer({}, { model });
    await client.subject('maya').add('I keep bees.');
    await client.subject('maya').ask('Do I keep bees?');
    const lines = (await (await fetch(`${url}/metrics`)).text()).split('\n');
    expect(lines).toEqual(
      expect.arrayContaining([
        'sediment_model_calls_total{model="scripted:model",purpose="answer",outcome="ok"} 1',
        'sediment_model_tokens_total{model="scripted:model",purpose="answer",direction="input"} 100',
        'sediment_model_tokens_total{model="scripted:model",purpose="answer",direction="output"} 10',
        'sediment_queue_messages 1',
        'sediment_queue_subjects 1',
      ]),
    );
  });

  it('describes every route of the API in its OpenAPI document', async () => {
    const app = createApp((await testServer()).services);
    const { paths } = await (await app.request('/openapi.json')).json();
    const described = Object.entries(paths).flatMap(([path, operations]) =>
      Object.keys(operations).map((verb) => `${verb.toUpperCase()} ${path.replace(/\{(\w+)\}/g, ':$1')}`),
    );
    const served = app.routes.filter(({ method, path }) => method !== 'ALL' && path.startsWith('/v1/'));
    expect(described.sort()).toEqual(served.map(({ method, path }) => `${method} ${path}`).sort());
  });

  it('names the cause of a bad request', async () => {
    const { url } = await testServer();
    const base = `${url}/v1/subjects/maya`;
    for (const [sent, status, cause] of [
      [post(`${base}/recall`, '{"query":'), 400, 'not JSON'],
      [post(`${base}/recall`, Buffer.from([0x22, 0xff, 0x22])), 400, 'UTF-8'],
      [post(`${base}/recall`, 'null'), 400, 'expected object'],
      [post(`${base}/messages`, '{"messages":[{"role":"boss","content":""}]}'), 400, 'body.messages[0].role'],
      [post(`${base}/erase?dryRun=true`, '{"everything":true}'), 400, 'dryRun'],
      [post(`${base}/erase?speaker=Ines`, '{"everything":true}'), 400, 'speaker'],
      [fetch(`${base}/memories?writer=agent`), 400, 'writer'],
      [fetch(`${base}/memories?limit=ten`), 400, 'query.limit'],
      [post(`${base}/extraction`, `{"reply":${'['.repeat(99)}${']'.repeat(99)}}`), 413, 'nested'],
      [fetch(`${base}/recall`), 405, 'POST'],
      [fetch(`${base}/nothing`), 404, 'openapi.json'],
    ]) {
      const response = await sent;
      expect([response.status, (await response.json()).error.message]).toEqual([
        status,
        expect.stringContaining(cause),
      ]);
    }
  });

  it('answers 413 to a large body, with or without a declared length', async () => {
    const { url, client } = await testServer({ maxBodyMib: 0.01, maxImportMib: 0.02 });
    const body = JSON.stringify({ messages: 'word '.repeat(5_000) });
    for (const sent of [body, new Blob([body]).stream()]) {
      expect((await post(`${url}/v1/subjects/maya/messages`, sent)).status).toBe(413);
    }
    await expect(client.subject('maya').import(new Blob([body]))).rejects.toMatchObject({
      code: 'limit_exceeded',
    });
  });

  it('answers 429 to a key past its rate, and not to others', async () => {
    const { url, client, key, newKey } = await testServer({ requireKey: true, rateLimit: 2 });
    await Promise.all([client.subjects(), client.subjects()]);
    const refused = await fetch(`${url}/v1/subjects`, { headers: { Authorization: `Bearer ${key}` } });
    expect(refused.status).toBe(429);
    expect(Number(refused.headers.get('retry-after'))).toBeGreaterThan(0);
    expect((await connect({ url, key: (await newKey()).secret }).subjects()).items).toEqual([]);
  });

  it('answers 503 once its queue is full, and the client tries again', async () => {
    const { url, services } = await testServer({ concurrency: 1, queue: 1 });
    const writes = [slowWrite(url), slowWrite(url)];
    await expect.poll(() => services.lanes.quick.waiting, PATIENTLY).toBe(1);
    expect((await fetch(`${url}/healthz`)).status).toBe(200);

    const statuses = [];
    const watching = async (...args) => {
      const response = await fetch(...args);
      if (statuses.push(response.status) === 1) for (const { finish } of writes) finish();
      return response;
    };
    expect((await connect({ url, fetch: watching }).subject('maya').add('Once.')).added).toBe(1);
    expect(statuses).toEqual([503, 200]);
    expect(await Promise.all(writes.map(({ status }) => status))).toEqual([200, 200]);
  });

  it('sees a crowd of new connections, though its work never yields', async () => {
    const { url } = await testServer({ concurrency: 2, queue: 2 });
    const statuses = await Promise.all(
      Array.from({ length: 30 }, async () => {
        const [response] = await once(
          request(`${url}/v1/subjects/maya/status`, { agent: false }).end(),
          'response',
        );
        return response.resume().statusCode;
      }),
    );
    expect(new Set(statuses)).toEqual(new Set([200, 503]));
  });

  it('stops long work when its caller leaves', async () => {
    const model = scriptedModel(silence);
    const { client, services } = await testServer({}, { model });
    await client.subject('maya').add('I live in Porto.');
    const leaving = new AbortController();
    const consolidating = client.subject('maya').consolidate({ signal: leaving.signal });
    await expect.poll(() => model.calls.length, PATIENTLY).toBe(1);
    leaving.abort();
    await expect(consolidating).rejects.toMatchObject({ code: 'aborted' });
    await expect.poll(() => services.lanes.long.running, PATIENTLY).toBe(0);
  });

  it('finishes a request that is under way before it stops', async () => {
    const { url, services, stop, store } = await testServer();
    const write = slowWrite(url);
    await expect.poll(() => services.lanes.quick.running, PATIENTLY).toBe(1);
    const stopped = stop();
    write.finish();
    await stopped;
    expect(await write.status).toBe(200);
    expect((await store.subject('maya').status()).episodes).toBe(1);
  });

  it("keeps users' text and names out of logs, metrics and unforeseen errors", async () => {
    const { url, client, events, store, key } = await testServer({ requireKey: true });
    await client.subject('zanzibar').add('I live in Zanzibar.');
    await client.subject('zanzibar').list({ entity: 'Zanzibar' });
    await fetch(`${url}/zanzibar`);
    vi.spyOn(store, 'subject').mockImplementation(() => {
      throw new TypeError('Choked on\n    at Zanzibar');
    });
    await expect(client.subject('maya').status()).rejects.toThrow(/^The server failed/);
    const metrics = await (
      await fetch(`${url}/metrics`, { headers: { Authorization: `Bearer ${key}` } })
    ).text();
    expect(metrics).toContain('route="/v1/subjects/:subject/messages"');
    expect(events).toContainEqual(expect.objectContaining({ status: 500, cause: 'TypeError' }));
    expect(JSON.stringify(events) + metrics).not.toMatch(new RegExp(`zanzibar|${key}`, 'i'));
  });

  it('is unhealthy when its store is', async () => {
    const { url, store } = await testServer();
    await store.close();
    expect((await fetch(`${url}/healthz`)).status).toBe(503);
    expect(await (await fetch(`${url}/metrics`)).text()).toMatch(/sediment_queue_messages nan/i);
  });
});

it("has a client that passes on a later server's error codes", async () => {
  const error = { code: 'from_a_later_version', message: 'Not today.' };
  const client = connect({
    url: 'http://127.0.0.1',
    fetch: async () => Response.json({ error }, { status: 409 }),
  });
  await expect(client.subjects()).rejects.toMatchObject(error);
});

describe('a crowd of slow uploads', () => {
  function slowUpload(url, subject, key) {
    const headers = key ? { authorization: `Bearer ${key}` } : {};
    const outgoing = request(`${url}/v1/subjects/${subject}/import`, {
      method: 'POST',
      agent: false,
      headers,
    });
    outgoing.on('error', () => {}).write('I live');
    onTestFinished(() => outgoing.destroy());
  }

  it("leaves room for another key's question", async () => {
    const { url, key, newKey, services } = await testServer({ requireKey: true });
    for (let index = 0; index < 16; index++) slowUpload(url, `bulk${index}`, key);
    const { long } = services.lanes;
    await expect.poll(() => [long.running, long.waiting], PATIENTLY).toEqual([12, 4]);
    const other = connect({ url, key: (await newKey({ subjects: ['noor'] })).secret, retries: 0 });
    await expect(other.subject('noor').ask('Where do I live?')).resolves.toHaveProperty('answer');
    expect([long.running, long.waiting]).toEqual([12, 4]);
  });

  it("leaves room for another subject's question, and is refused past its share of the queue", async () => {
    const { url, client, services } = await testServer({ queue: 16 });
    for (let index = 0; index < 16; index++) slowUpload(url, 'bulk');
    const { long } = services.lanes;
    await expect.poll(() => [long.running, long.waiting], PATIENTLY).toEqual([8, 8]);
    await expect(client.subject('bulk').ask('Where do I live?')).rejects.toMatchObject({
      code: 'unavailable',
    });
    await expect(client.subject('noor').ask('Where do I live?')).resolves.toHaveProperty('answer');
  });
});

describe('guards', () => {
  const { signal } = new AbortController();

  it('give a free place to whoever has the fewest, and otherwise to the oldest', async () => {
    const lane = new Lane({ concurrency: 3, queue: 20, maxWaitMs: 60_000 });
    const finishers = new Map();
    const send = (name) =>
      lane.run({ subject: name[0], signal }, () => new Promise((finish) => finishers.set(name, finish)));
    const all = ['a1', 'a2', 'b1', 'a3', 'a4', 'c1', 'd1'].map(send);
    const order = ['a1', 'a2', 'b1', 'c1', 'd1', 'a3', 'a4'];
    for (const name of order) {
      await expect.poll(() => finishers.has(name), PATIENTLY).toBe(true);
      finishers.get(name)();
    }
    await Promise.all(all);
    expect([...finishers.keys()]).toEqual(['a1', 'a2', 'b1', 'c1', 'a3', 'd1', 'a4']);
    expect([lane.running, lane.waiting]).toEqual([0, 0]);
  });

  it('give a caller its rate back as time passes', () => {
    let now = 0;
    const take = rateLimiter(60, () => now);
    for (let request = 0; request < 60; request++) take('caller');
    expect(() => take('caller')).toThrow('Try again in 1 s');
    now = 1_000;
    take('caller');
    expect(() => take('caller')).toThrow('Try again in 1 s');
  });

  it('start together the requests that arrive together, so that each costs no turn of a busy loop', async () => {
    const lane = new Lane({ concurrency: 32, queue: 0, maxWaitMs: 60_000 });
    let turns = 0;
    let ticker = setImmediate(function tick() {
      turns++;
      ticker = setImmediate(tick);
    });
    const started = Array.from({ length: 10 }, () => lane.run({ signal }, async () => turns));
    expect(await Promise.all(started).finally(() => clearImmediate(ticker))).toEqual(Array(10).fill(0));
  });

  it('let nothing wait for ever', async () => {
    const lane = new Lane({ concurrency: 1, queue: 5, maxWaitMs: 5 });
    void lane.run({ signal }, silence);
    await expect(lane.run({ signal }, silence)).rejects.toMatchObject({ code: 'unavailable' });
    expect(lane.waiting).toBe(0);
  });
});

it.each(['http/client', 'integrations/ai-sdk'])('%s loads nothing native, and nothing of Node', (entry) => {
  const files = new Set([new URL(`../../dist/${entry}/index.js`, import.meta.url).href]);
  const packages = new Set();
  for (const file of files) {
    for (const [, name] of readFileSync(new URL(file), 'utf8').matchAll(/(?:from |import\()'([^']+)'/g)) {
      if (name.startsWith('.')) files.add(new URL(name, file).href);
      else packages.add(name);
    }
  }
  expect([...packages].filter((name) => name !== 'ai')).toEqual(['zod']);
});

describe('the commands', () => {
  it('refuse to serve without a key where one is needed', async () => {
    const { code, stderr } = await testCli().run(['serve', '--host', '0.0.0.0', '--port', '0']);
    expect([code, stderr]).toEqual([2, expect.stringContaining('sediment keys create')]);
  });

  it('make a key, serve with it until it is revoked, and stop on SIGTERM', async () => {
    const cli = testCli();
    const { id, secret } = await cli.json([
      'keys',
      'create',
      '--prefix',
      'acme:',
      '--subject',
      'noor',
      '--name',
      'backend',
    ]);
    const server = spawn(process.execPath, [MAIN, 'serve', '--port', '0', '--require-key'], { env: cli.env });
    onTestFinished(() => server.kill('SIGKILL'));
    const [url] = /http:\S+/.exec(await once(server.stdout, 'data'));
    const memory = connect({ url, key: secret }).subject('acme:maya');
    expect((await memory.status()).episodes).toBe(0);
    await cli.json(['keys', 'revoke', id]);
    await expect(memory.status()).rejects.toMatchObject({ code: 'unauthorized' });

    server.kill('SIGTERM');
    expect(await once(server, 'exit')).toEqual([0, null]);
    expect((await cli.run(['keys', 'list'])).stdout).toMatch(/backend · writes noor, acme:\* · revoked/);
    expect(readFileSync(cli.env.SEDIMENT_DB, 'latin1')).not.toContain(secret);
  });
});
