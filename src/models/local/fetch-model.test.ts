import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { type FakeHub, startFakeHub } from '../../../test/support/fake-hub.js';
import { fetchModel } from './fetch-model.js';
import { downloadFile, fileUrl } from './hub.js';
import { prepareModel } from './inventory.js';
import { findModel } from './model-source.js';

const AT_ONCE = { 'retry-after': '0' };
const weights = randomBytes(600_000);
let hub: FakeHub;
let cache: string;

beforeEach(async () => {
  const json = Buffer.from('{}');
  hub = await startFakeHub({ 'config.json': json, 'tokenizer.json': json, 'onnx/model.onnx': weights });
  cache = mkdtempSync(join(tmpdir(), 'sediment-models-'));
  vi.stubEnv('SEDIMENT_CACHE', cache);
  vi.stubEnv('HF_ENDPOINT', `${hub.url}/`);
  vi.stubEnv('HF_HUB_OFFLINE', '');
});

afterEach(() => {
  hub.close();
  vi.unstubAllEnvs();
  rmSync(cache, { recursive: true });
});

const weightOffsets = () =>
  hub.downloads.filter(([path]) => path.endsWith('.onnx')).map(([, offset]) => offset);
const holdsWeights = (files: { graph: string }) => readFileSync(files.graph).equals(weights);

/** Leaves the model pinned, with no weights. */
async function failOnce() {
  hub.intercept = (path, _, response) => path.endsWith('.onnx') && response.writeHead(503, AT_ONCE).end();
  await expect(fetchModel('acme/tiny')).rejects.toThrow('status 503');
  hub.intercept = undefined;
  hub.downloads.length = 0;
  return findModel('acme/tiny')?.graph as string;
}

test('a model is downloaded once, with progress, and then needs no network', async () => {
  const onProgress = vi.fn();
  const files = await fetchModel('acme/tiny', { onProgress });
  expect(holdsWeights(files)).toBe(true);
  expect(onProgress).toHaveBeenLastCalledWith({
    step: 'download',
    done: 600_000,
    total: 600_000,
    label: 'acme/tiny',
  });

  hub.close();
  expect(await fetchModel('acme/tiny')).toEqual(files);
});

test('callers that arrive together share one download', async () => {
  const all = await Promise.all([1, 2, 3].map(() => fetchModel('acme/tiny')));
  expect(all.every(holdsWeights)).toBe(true);
  expect(weightOffsets()).toEqual([0]);
});

test('a dropped connection is resumed where it stopped', async () => {
  hub.intercept = (_, body, response) => {
    if (body.length < weights.length) return false;
    response.write(body.subarray(0, 1000));
    onProgress.mockImplementationOnce(() => setImmediate(() => response.destroy()));
    return true;
  };
  const onProgress = vi.fn();
  expect(holdsWeights(await fetchModel('acme/tiny', { onProgress }))).toBe(true);
  expect(weightOffsets()).toEqual([0, 1000]);
});

test('the partial file of a killed process is taken over', async () => {
  const graph = await failOnce();
  writeFileSync(`${graph}.partial`, weights.subarray(0, 5000));

  expect(holdsWeights(await fetchModel('acme/tiny'))).toBe(true);
  expect(weightOffsets()).toEqual([5000]);
});

test.each([
  ['are not fetched', false, Buffer.alloc(300_000), [0, 400_000]],
  ['are harmless from a mirror that ignores ranges', true, weights.subarray(100_000, 400_000), [0]],
])('unused bytes %s', async (_, sendsAll, middle, offsets) => {
  if (sendsAll)
    hub.intercept = (_path, _body, response) =>
      response.writeHead(200, { 'content-length': weights.length }).end(weights);
  const [head, tail] = [weights.subarray(0, 100_000), weights.subarray(400_000)];
  const graph = join(cache, 'model.onnx');
  await downloadFile({
    url: fileUrl('acme/tiny', 'a'.repeat(40), 'onnx/model.onnx'),
    destination: graph,
    checksum: createHash('sha256').update(head).update(tail).digest('hex'),
    unused: { start: 100_000, end: 400_000 },
  });
  expect(readFileSync(graph).equals(Buffer.concat([head, middle, tail]))).toBe(true);
  expect(weightOffsets()).toEqual(offsets);
});

test('a busy hub is asked again, unless it wants a long wait', async () => {
  const replies = [{ ratelimit: '"resolvers";r=0;t=290' }, AT_ONCE, { ratelimit: '"resolvers";r=0;t=0' }];
  hub.intercept = (path, _, response) =>
    path.endsWith('.onnx') && replies.length > 0 && response.writeHead(429, replies.shift()).end();
  await expect(fetchModel('acme/tiny')).rejects.toThrow(/status 429.*HF_TOKEN/);
  expect(holdsWeights(await fetchModel('acme/tiny'))).toBe(true);
  expect(weightOffsets()).toHaveLength(4);
});

test('the token goes to the hub, and not to where it redirects', async () => {
  vi.stubEnv('HF_TOKEN', 'ours\n');
  const files = await startFakeHub({ 'onnx/model.onnx': weights });
  onTestFinished(files.close);
  const seen = [];
  hub.intercept = (path, _, response) => {
    if (!path.endsWith('.onnx')) return false;
    seen.push(response.req.headers.authorization);
    return response.writeHead(302, { location: files.url + response.req.url, 'content-length': 0 }).end();
  };
  files.intercept = (_path, _body, response) => void seen.push(response.req.headers.authorization);
  expect(holdsWeights(await fetchModel('acme/tiny'))).toBe(true);
  expect(seen).toEqual(['Bearer ours', undefined]);
});

test('downloads go through the proxy that the environment names', async () => {
  const proxy = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => void proxy.close());
  await once(proxy, 'listening');
  const logins = new Set();
  proxy.on('connect', ({ headers }, socket) => {
    logins.add(headers['proxy-authorization']);
    if (!headers['proxy-authorization']) return socket.end('HTTP/1.1 407 Who\r\n\r\n');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    pipeline(socket, connect(new URL(hub.url).port, '127.0.0.1'), socket, () => {});
  });
  vi.stubEnv('no_proxy', '');
  vi.stubEnv('http_proxy', `http://127.0.0.1:${proxy.address().port}`);
  await expect(fetchModel('acme/tiny')).rejects.toThrow(/Proxy.*407/);
  vi.stubEnv('http_proxy', `http://ana:tea@127.0.0.1:${proxy.address().port}`);
  expect(holdsWeights(await fetchModel('acme/tiny'))).toBe(true);
  expect(logins).toEqual(new Set([undefined, `Basic ${btoa('ana:tea')}`]));
});

test('a damaged partial file is fetched again from the start', async () => {
  writeFileSync(`${await failOnce()}.partial`, Buffer.alloc(5000));
  expect(holdsWeights(await fetchModel('acme/tiny'))).toBe(true);
  expect(weightOffsets()).toEqual([5000, 0]);
});

test('a file that fails its checksum is never used', async () => {
  hub.intercept = (path, body, response) => path.endsWith('.onnx') && response.end(Buffer.alloc(body.length));
  await expect(fetchModel('acme/tiny')).rejects.toThrow('does not match its checksum');
  expect(existsSync(findModel('acme/tiny')?.graph as string)).toBe(false);
});

test('a silent hub is given up on, and not waited for again by the next process', async () => {
  await failOnce();
  vi.stubEnv('HF_HUB_DOWNLOAD_TIMEOUT', '0.05');
  hub.intercept = () => true;
  await expect(fetchModel('acme/tiny')).rejects.toThrow('no reply for 0.05 s');

  vi.stubEnv('HF_HUB_DOWNLOAD_TIMEOUT', '60');
  hub.intercept = undefined;
  await expect(fetchModel('acme/tiny')).rejects.toThrow('no reply for 0.05 s');
});

test('fetching on request tries a hub that was silent a moment ago', async () => {
  await failOnce();
  vi.stubEnv('HF_HUB_DOWNLOAD_TIMEOUT', '0.05');
  hub.intercept = () => true;
  await expect(fetchModel('acme/tiny')).rejects.toThrow('no reply');

  vi.stubEnv('HF_HUB_DOWNLOAD_TIMEOUT', '60');
  hub.intercept = (_path, _body, response) => response.writeHead(502, AT_ONCE).end();
  await expect(prepareModel({ role: 'embedder', name: 'acme/tiny' }, {})).rejects.toThrow('status 502');
});

test('cancelling stops the download and frees the lock', async () => {
  const controller = new AbortController();
  hub.intercept = () => {
    controller.abort();
    return true;
  };
  await expect(fetchModel('acme/tiny', { signal: controller.signal })).rejects.toMatchObject({
    code: 'aborted',
  });
  hub.intercept = undefined;
  expect(holdsWeights(await fetchModel('acme/tiny'))).toBe(true);
});

test('nothing is requested when downloads are switched off', async () => {
  await expect(fetchModel('acme/tiny', { download: false })).rejects.toThrow('not been downloaded');
  vi.stubEnv('HF_HUB_OFFLINE', '1');
  await expect(fetchModel('acme/tiny')).rejects.toThrow('HF_HUB_OFFLINE');
  expect(hub.downloads).toEqual([]);
});

test.each([
  ['acme/tinny', 'no public model named "acme/tinny"'],
  ['./no/such/folder', 'neither a folder nor'],
  ['acme/../tiny', 'neither a folder nor'],
  ['', 'neither a folder nor'],
])('the name %j is an error of the caller', async (name, message) => {
  await expect(fetchModel(name)).rejects.toMatchObject({
    code: 'invalid_input',
    message: expect.stringContaining(message),
  });
});

test('a folder that lacks files is refused, naming them', async () => {
  writeFileSync(join(cache, 'config.json'), '{}');
  await expect(fetchModel(cache)).rejects.toThrow('has no tokenizer.json, no model.safetensors');
});
