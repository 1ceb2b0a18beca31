import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { toolNames } from '../../src/consolidate/agent/tool-schemas.js';
import { internalsOf } from '../../src/store/open-store.js';
import { eventually, fakeRepository, mcpOverHttp, mcpOverStdio } from '../support/agents.js';
import { testCli } from '../support/cli.js';
import { scriptedModel } from '../support/scripted-model.js';
import { testServer } from '../support/servers.js';
import { applying, known, refusal, stage } from '../support/staging.js';
import { claims, testStore } from '../support/stores.js';

const NEWEST = { versionNegotiation: { mode: 'auto' } };

async function overStdio(options) {
  const cli = testCli();
  const store = await testStore({ database: cli.env.SEDIMENT_DB });
  return { store, ...(await mcpOverStdio(cli, [], options)) };
}

async function overHttp(options) {
  const { store, url } = await testServer();
  return { store, ...(await mcpOverHttp(`${url}/mcp`, options)) };
}

describe.each([
  ['stdio', () => overStdio()],
  ['stdio, in the newest protocol', () => overStdio(NEWEST)],
  ['HTTP', () => overHttp()],
  ['HTTP, in the newest protocol', () => overHttp(NEWEST)],
])('MCP over %s', (_name, connect) => {
  it("serves an agent's whole day", async () => {
    const { client, tools, call, raw, store } = await connect();
    const person = store.subject('default');
    expect(tools.map(({ name, annotations }) => [name, annotations.readOnlyHint])).toEqual([
      ['recall', true],
      ['ask', true],
      ['history', true],
      ['remember', false],
      ['correct', false],
      ['retract', false],
      ['feedback', false],
    ]);

    const [{ id }] = (await call('remember', { text: 'Run the linter before each commit.', kind: 'rule' }))
      .results;
    expect((await call('recall', { query: 'linter' })).hits).toMatchObject([
      { type: 'memory', id, cautions: ['reported by an agent'], kind: 'rule' },
    ]);
    await call('feedback', { id, verdict: 'helpful' });
    expect((await person.show(id)).helpful).toBe(1);
    expect((await call('correct', { id, text: 'Run the linter before each push.' })).action).toBe('applied');
    expect((await call('history', { id })).items.map(({ claim }) => claim).join()).toMatch(/push.*commit/);
    expect((await call('retract', { id })).action).toBe('applied');
    expect(await call('retract', { id })).toEqual(refusal('invalid_state_transition'));
    expect(await raw('recall', { question: 'linter' })).toMatchObject({ isError: true });
    expect(await call('recall', { query: 'linter', subject: 'maya' })).toEqual(refusal('invalid_input'));

    const [{ affected }] = (await person.remember('I live in Porto.')).results;
    const held = { action: 'held', reason: expect.stringContaining('person reviews') };
    expect((await call('remember', { text: 'The user lives in Graz.' })).results).toMatchObject([held]);
    expect(await call('retract', { id: affected[0].memoryId })).toMatchObject(held);
    expect(await call('ask', { question: 'Where does the user live?' })).toMatchObject({
      answer: expect.stringContaining('Porto'),
      citations: [{ quote: expect.stringContaining('I live in Porto') }],
    });
    expect(await call('ask', { question: 'Where does the user live?', asOf: '2001-01-01' })).toMatchObject({
      abstain: true,
    });
    const { resources } = await client.listResources();
    const { contents } = await client.readResource({ uri: resources[0].uri });
    expect(contents[0].text).toContain('Porto');
    expect(contents[0].text).not.toContain('Graz');
  });
});

describe('MCP over stdio', () => {
  it('prints only JSON-RPC, however much it logs, and answers what was piped before it exits', async () => {
    const messages = [
      {
        id: 1,
        method: 'initialize',
        params: {
          protocolVersion: '2025-06-18',
          capabilities: {},
          clientInfo: { name: 'pipe', version: '1' },
        },
      },
      { method: 'notifications/initialized' },
      {
        id: 2,
        method: 'tools/call',
        params: { name: 'remember', arguments: { text: 'The wiki is private.' } },
      },
      { id: 3, method: 'tools/call', params: { name: 'recall' } },
    ];
    const input = `${messages.map((message) => JSON.stringify({ jsonrpc: '2.0', ...message })).join('\n')}\nnot json\n`;
    const { code, stdout, stderr } = await testCli({ SEDIMENT_DEBUG: '1' }).run(
      ['--json', 'mcp', '--verbose'],
      { input },
    );
    const replies = stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(code).toBe(0);
    expect(replies.map(({ jsonrpc, id }) => `${jsonrpc} ${id}`).sort()).toEqual(['2.0 1', '2.0 2', '2.0 3']);
    expect(stderr).toContain('"remember"');
    expect(stderr).not.toContain('wiki');
  });

  it("keeps a project's facts in its repository's scope, and personal ones in global", async () => {
    const cli = testCli();
    const cwd = fakeRepository(join(cli.folder, 'billing'), 'git@example.com:acme/billing.git');
    const { call } = await mcpOverStdio(cli, [], { cwd });
    await call('remember', { text: 'Deploys happen on Tuesdays.' });
    await call('remember', { text: 'The user is allergic to peanuts.' });
    const { items } = await (await testStore({ database: cli.env.SEDIMENT_DB }))
      .subject('default', { scope: '*' })
      .list();
    expect(items.map(({ scope }) => scope)).toEqual(['global', 'example.com/acme/billing']);
  });

  it("lets the client's model decide what is extracted, through the seven tools", async () => {
    const cli = testCli();
    const person = (await testStore({ database: cli.env.SEDIMENT_DB })).subject('default');
    await person.add('I live in Porto.');
    const { call, raw, tools } = await mcpOverStdio(cli, ['--staging-tools']);
    expect(tools.map(({ name }) => name)).toEqual(expect.arrayContaining(toolNames));
    // Bounds break llama.cpp's grammars.
    expect(JSON.stringify(tools)).not.toMatch(/maxLength|maxItems|\$ref/);

    await eventually(async () => expect((await call('MemoryStagingList')).items).toHaveLength(1));
    const { job, instructions } = await call('startJob');
    expect(instructions).toContain('SubmitBackendJobResult');
    expect(await raw('SubmitBackendJobResult', { result: job })).toMatchObject({
      isError: true,
      structuredContent: refusal('result_rejected'),
    });
    const draft = await call('MemoryStagingRead', { candidate_id: job.candidate_ids[0] });
    expect(await claims(person)).toEqual([]);
    await call('MemoryApplyCandidate', applying({ id: draft.candidate_id, draft }));
    expect(await call('SubmitBackendJobResult', { result: job })).toMatchObject({
      status: 'accepted',
      surface: { state: 'ready' },
    });
    expect(await claims(person)).toEqual([draft.claim]);
  });
});

describe('MCP over HTTP', () => {
  /** Maya has a memory, a candidate and an open job. `inputs` aims every tool at them. */
  async function setUp() {
    const server = await testServer({ requireKey: true }, { decider: 'external' });
    const maya = server.store.subject('maya');
    const workspace = internalsOf(server.store).workspace('maya');
    const { id } = await known(maya, workspace, 'The hint is marzipan.');
    const candidate = await stage(workspace, 'The other hint is marzipan too.');
    const job = await maya.startJob();
    const inputs = {
      remember: { text: 'The hint is toffee.' },
      recall: { query: 'hint' },
      ask: { question: 'What is the hint?' },
      correct: { id, text: 'The hint is toffee.' },
      retract: { id },
      history: { id },
      feedback: { id, verdict: 'harmful' },
      MemoryStagingList: {},
      MemoryStagingRead: { candidate_id: candidate.id },
      SubjektivMemoryQuery: { query: 'hint' },
      SubjektivMemoryRead: { memory_id: id },
      SubjektivMemoryListChanges: { memory_id: id },
      MemoryApplyCandidate: applying(candidate),
      SubmitBackendJobResult: { result: job.input },
      startJob: {},
    };
    const snapshot = async () => [
      await maya.status(),
      (await maya.show(id)).harmful,
      await claims(maya),
      await maya.job(job.id),
    ];
    const connect = async (grant, path) =>
      mcpOverHttp(`${server.url}${path}?stagingTools=true`, {
        key: grant && (await server.newKey(grant)).secret,
      });
    return { ...server, inputs, snapshot, connect };
  }

  it("gives nothing for another subject's ids, through any tool", async () => {
    const { inputs, snapshot, connect } = await setUp();
    const before = await snapshot();
    const { tools, raw, client } = await connect({ subjects: ['noor'] }, '/mcp');
    expect(tools.map(({ name }) => name).sort()).toEqual(Object.keys(inputs).sort());
    for (const [name, input] of Object.entries(inputs)) {
      const answer = await raw(name, input);
      expect(JSON.stringify(answer), name).not.toContain('marzipan');
      expect(answer.isError, name).toBe(/"[mc]_0/.test(JSON.stringify(input)));
    }
    expect(JSON.stringify(await client.readResource({ uri: 'sediment://surface' }))).not.toContain(
      'marzipan',
    );
    expect(await snapshot()).toEqual(before);
  });

  it('lets a reading key read, and write through no tool', async () => {
    const { inputs, snapshot, connect } = await setUp();
    const before = await snapshot();
    const { tools, raw } = await connect({ subjects: ['maya'], access: 'read' }, '/v1/subjects/maya/mcp');
    expect(tools.map(({ name }) => name)).toEqual(expect.arrayContaining(['recall', 'ask', 'history']));
    expect(tools.every(({ annotations }) => annotations.readOnlyHint)).toBe(true);
    for (const [name, input] of Object.entries(inputs)) {
      const answer = await raw(name, input).catch(String);
      expect(JSON.stringify(answer).includes('marzipan'), name).toBe(
        tools.some((tool) => tool.name === name),
      );
    }
    expect(await snapshot()).toEqual(before);
  });

  it("refuses no key, another subject's key, and an agent that calls itself a person", async () => {
    const { url, key, newKey } = await setUp();
    const statusOf = async (path, secret) => {
      const headers = {
        'Content-Type': 'application/json',
        ...(secret && { Authorization: `Bearer ${secret}` }),
      };
      const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list' });
      return (await fetch(url + path, { method: 'POST', headers, body })).status;
    };
    expect(await statusOf('/mcp')).toBe(401);
    expect(await statusOf('/v1/subjects/maya/mcp')).toBe(401);
    expect(await statusOf('/v1/subjects/maya/mcp', (await newKey({ subjects: ['noor'] })).secret)).toBe(403);
    expect(await statusOf('/mcp', (await newKey({ prefixes: ['acme:'] })).secret)).toBe(403);
    expect(await statusOf('/mcp?writer=person', key)).toBe(400);
  });

  it("keeps two subjects apart while one's model reply is delayed", async () => {
    let release = () => {};
    const delayed = new Promise((resolve) => {
      release = resolve;
    });
    const model = scriptedModel(async ({ user }) => {
      if (user.includes('marzipan')) await delayed;
      return { new_facts: [] };
    });
    const { url } = await testServer({}, { model });
    const [maya, noor] = await Promise.all(
      ['maya', 'noor'].map((name) => mcpOverHttp(`${url}/v1/subjects/${name}/mcp`)),
    );
    const slow = maya.call('remember', { text: 'The hint is marzipan.' });
    await eventually(() => expect(model.calls).toHaveLength(1));
    await noor.call('remember', { text: 'The hint is toffee.' });
    release();
    const [{ id }] = (await slow).results;
    expect((await maya.call('recall', { query: 'hint' })).hits).toMatchObject([{ id }]);
    expect((await noor.call('recall', { query: 'hint' })).hits).toMatchObject([
      { text: 'The hint is toffee.' },
    ]);
    expect(await noor.call('history', { id })).toEqual(refusal('not_found'));
  });

  it('learns nothing from its own answers when they are pasted back', async () => {
    const { store, raw, call } = await overHttp();
    const person = store.subject('default');
    await person.remember('I live in Porto.');
    const [{ text }] = (await raw('recall', { query: 'Porto' })).content;
    for (let turn = 1; turn < 20; turn++)
      expect(await call('remember', { text })).toEqual(refusal('invalid_input'));
    await call('remember', { text: `${text}\nThe user has taken up rowing.` });
    expect((await person.list()).items).toMatchObject([
      { claim: expect.stringContaining('rowing') },
      { evidence: [{}] },
    ]);
  });
});
