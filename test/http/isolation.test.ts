import { describe, expect, it } from 'vitest';
import { endpointOf } from '../../src/http/protocol.js';
import { revokeKey } from '../../src/ledger/access.js';
import { internalsOf } from '../../src/store/open-store.js';
import { methodList } from '../../src/store/subject-memory.js';
import { databases } from '../support/databases.js';
import { testServer } from '../support/servers.js';

const PRIVATE = /Zanzibar|Quillon/;
const NOTHING = { new_facts: [], updated_facts: [], new_rules: [], confirmations: [] };

/** A subject with a record of every kind, and a valid request for each route that names those records. */
async function furnish(memory) {
  const { episodeId, results } = await memory.remember('My brother Quillon lives in Zanzibar.');
  const id = results[0].affected[0].memoryId;
  const candidate = await memory.propose(id, { intent: 'resolve' });
  const job = await memory.startJob();
  const { items: entities } = await memory.entities({ search: 'Quillon' });
  const ids = {
    memories: id,
    episodes: episodeId,
    candidates: candidate.id,
    jobs: job.id,
    entities: entities[0].id,
    tools: 'SubjektivMemoryRead',
  };
  const bodies = {
    add: { messages: 'Hello.' },
    remember: { text: 'Tea is at four.' },
    correct: { text: 'Tea is at five.' },
    feedback: { verdict: 'harmful' },
    erase: { memoryId: id },
    recall: { query: 'brother' },
    context: { query: 'brother' },
    ask: { question: 'Where does my brother live?' },
    decide: { decision: { action: 'apply' } },
    propose: { intent: 'retract' },
    callTool: { input: { memory_id: id } },
    merge: { into: ids.entities },
    move: { to: 'elsewhere' },
    definePredicate: { name: 'sails_with' },
    applyExtraction: { reply: NOTHING, episodeIds: [episodeId] },
    import: [{ role: 'user', content: 'Hello again.' }],
  };
  return methodList.map(([name, method]) => {
    const { verb, path, inPath } = endpointOf(method);
    const send = (url, subject, key) =>
      fetch(
        `${url}${path.replace('{subject}', subject).replace(/(\w+)\/\{\w+\}/, (_, kind) => `${kind}/${ids[kind]}`)}?scope=*`,
        {
          method: verb,
          headers: key ? { Authorization: `Bearer ${key.secret}` } : {},
          body: verb === 'POST' ? JSON.stringify(bodies[name] ?? {}) : undefined,
        },
      );
    return { name, access: method.access, byId: inPath.length > 0 && name !== 'callTool', send };
  });
}

describe.each(databases)('keys on $name', ({ create }) => {
  async function open() {
    const clock = () => new Date('2026-06-01');
    const server = await testServer({ requireKey: true }, { database: await create(), clock });
    const memory = server.store.subject('acme:maya', { scope: '*' });
    const routes = await furnish(memory);
    expect(routes.map(({ name }) => name)).toEqual(expect.arrayContaining(['show', 'recall', 'erase']));
    const state = async () => {
      const chunks = [];
      await memory.export(new WritableStream({ write: (bytes) => void chunks.push(bytes) }));
      return Buffer.concat(chunks).toString();
    };
    return { ...server, routes, state };
  }

  it('give nothing on any route when missing, revoked, or for other subjects', async () => {
    const { url, store, routes, state, newKey } = await open();
    const before = await state();
    const revoked = await newKey();
    await revokeKey(internalsOf(store), revoked.id);
    const callers = [
      [undefined, 401],
      [revoked, 401],
      [await newKey({ subjects: ['acme:may', 'acme:maya2', 'ACME:MAYA'] }), 403],
      [await newKey({ prefixes: ['acme:maya:', 'acme%', 'cme'] }), 403],
    ];
    for (const { name, send } of routes) {
      for (const [key, status] of callers)
        expect((await send(url, 'acme:maya', key)).status, name).toBe(status);
    }
    expect(await state()).toBe(before);
  });

  it('let a reader read, and change nothing', async () => {
    const { url, routes, state, newKey } = await open();
    const before = await state();
    const key = await newKey({ access: 'read', prefixes: ['acme:'] });
    for (const { name, access, send } of routes) {
      expect((await send(url, 'acme:maya', key)).status, name).toBe(access === 'read' ? 200 : 403);
    }
    expect(await state()).toBe(before);
  });

  it("find nothing by another subject's ids", async () => {
    const { url, routes, state, newKey } = await open();
    const before = await state();
    const key = await newKey({ subjects: ['noor'] });
    for (const { name, byId, send } of routes) {
      const response = await send(url, 'noor', key);
      expect(byId ? [404] : [200, 404, 422], name).toContain(response.status);
      expect(await response.text(), name).not.toMatch(PRIVATE);
    }
    expect(await state()).toBe(before);
  });

  it('list only their own subjects, and keep metrics from a key for some', async () => {
    const { url, store, key, newKey } = await open();
    for (const name of ['acme:ben', 'noor', 'noor2', 'zed']) await store.subject(name).add('Hello.');
    const { secret } = await newKey({ subjects: ['noor'], prefixes: ['acme:'] });
    const get = (path, bearer = secret) =>
      fetch(url + path, { headers: { Authorization: `Bearer ${bearer}` } });
    const first = await (await get('/v1/subjects?limit=2')).json();
    const rest = await (await get(`/v1/subjects?cursor=${first.nextCursor}`)).json();
    expect([...first.items, ...rest.items].map(({ id }) => id)).toEqual(['acme:ben', 'acme:maya', 'noor']);
    expect(await (await get('/v1/grant')).json()).toEqual({
      access: 'write',
      subjects: ['noor'],
      prefixes: ['acme:'],
    });
    expect((await get('/metrics')).status).toBe(403);
    expect((await get('/metrics', key)).status).toBe(200);
  });
});
