import { describe, expect, it } from 'vitest';
import { connect } from '../../src/http/client/index.js';
import { testCli } from '../support/cli.js';
import { databases } from '../support/databases.js';
import { testServer } from '../support/servers.js';
import { claims, say, testStore } from '../support/stores.js';

const found = ({ hits }) => hits.map(({ subject, text }) => `${subject}: ${text}`);
const byText = (a, b) => a.text.localeCompare(b.text);

const OWN = [
  'The kiln in my garage is cold.',
  'My sister visits on Sunday.',
  'The glaze recipe needs more ash.',
];
const SHARED = [
  'The studio kiln fires at 1240 degrees.',
  'Clay is delivered on Monday.',
  'The kiln log is by the door.',
  'Rent for the studio is due in March.',
];

describe.each(databases)('reading a team too, on $name', ({ create }) => {
  async function open(options = {}) {
    const server = await testServer({ requireKey: true }, { database: await create(), ...options });
    const { client } = server;
    return {
      ...server,
      team: client.subject('team'),
      ada: client.subject('ada', { alsoRead: ['team', 'ada'] }),
    };
  }

  it.each([
    ['keywords', {}],
    ['meaning', { embedder: undefined }],
  ])('scores by %s as if one subject held it all', async (_, models) => {
    const { store, ada } = await open({ ...models, accept: () => 'discard' });
    for (const [subject, texts] of Object.entries({ ada: OWN, team: SHARED, both: [...OWN, ...SHARED] })) {
      for (const text of texts) await store.subject(subject).add(text, { conversation: text });
      await store.subject(subject).consolidate();
    }
    for (const query of [
      'How hot does the studio kiln fire?',
      'kiln in the garage',
      'When is clay delivered?',
    ]) {
      const { hits } = await store.subject('both').recall(query);
      expect((await ada.recall(query)).hits.sort(byText), query).toMatchObject(
        hits.sort(byText).map(({ text, score }) => ({
          text,
          subject: OWN.includes(text) ? 'ada' : 'team',
          score: expect.closeTo(score, 1),
        })),
      );
    }
    expect(found(await ada.recall('studio kiln', { limit: 1 }))).toEqual([`team: ${SHARED[0]}`]);
  });

  it('labels every line of a context, within one budget', async () => {
    const { ada, team, client } = await open();
    await ada.remember('[team] My garage has a kiln.');
    await team.remember('Never fire the kiln alone.', { kind: 'rule' });
    await team.remember('Clay is delivered on Mondays.');
    await team.add(
      Array.from({ length: 40 }, (_, id) => ({ role: 'user', content: `Kiln log entry ${id}.` })),
    );

    const { text, tokens } = await ada.context('garage kiln', { tokens: 200 });
    expect(tokens).toBeLessThanOrEqual(200);
    expect(text).toMatch(/^- \[ada\] .*garage/m);
    expect(text).toMatch(/^- \[team\] user: Kiln log/m);
    expect(text).not.toMatch(/^- (?!\[(?:ada|team)\] )/m);
    expect((await ada.context()).text).toMatch(/Rules\n- \[team\] Never fire.*- \[team\] Clay/s);
    expect((await client.subject('team').context()).text).not.toContain('[team]');
  });

  it("answers from the team's current words, and says whose they are", async () => {
    const { ada, team } = await open();
    await say(ada, 'I live in Bergen.');
    const { results } = await team.remember('The staging port is 8080.');
    await team.correct(results[0].affected[0].memoryId, 'The staging port is 9090.');
    const { answer, citations } = await ada.ask('What is the staging port?');
    expect(answer).toContain('9090');
    expect(citations).toMatchObject([{ subject: 'team' }]);
    expect((await ada.ask('Where do I live?')).citations).toMatchObject([{ subject: 'ada' }]);
    await team.retract(results[0].affected[0].memoryId);
    expect(await ada.ask('What is the staging port?')).toMatchObject({ abstain: true });
  });

  it('writes, lists and erases in the first subject alone, and keeps to the scope', async () => {
    const { ada, team, client } = await open({ profile: { home: 'Where the user lives' } });
    await say(team, 'I live in Graz.');
    await client.subject('team', { scope: 'payroll' }).add('Salaries in Graz are paid late.');
    expect((await ada.profile()).fields.home).toBeNull();
    await say(ada, 'I moved to Bergen.');
    const [shared] = (await team.list()).items;
    expect(shared).toMatchObject({ current: true, disputed: false });
    expect(await claims(ada)).toEqual([expect.stringContaining('Bergen')]);
    await expect(ada.retract(shared.id)).rejects.toMatchObject({ code: 'not_found' });

    await ada.erase({ everything: true });
    expect(found(await ada.recall('Graz Bergen'))).toEqual([`team: ${shared.claim}`]);
    await team.erase({ everything: true });
    expect(found(await ada.recall('Graz Bergen'))).toEqual([]);
  });
});

it('needs a key that covers them all, at every door', async () => {
  const { url, store, newKey } = await testServer({ requireKey: true });
  await store.subject('team').add('The kiln is warm.');
  const [narrow, wide] = [await newKey({ subjects: ['ada'] }), await newKey({ subjects: ['ada', 'team'] })];
  const ada = ({ secret }) => connect({ url, key: secret }).subject('ada', { alsoRead: ['team'] });
  for (const method of ['recall', 'context', 'ask'])
    await expect(ada(narrow)[method]('kiln'), method).rejects.toMatchObject({ code: 'forbidden' });
  expect(found(await ada(wide).recall('kiln'))).toEqual(['team: The kiln is warm.']);

  const post = (path, { secret }, body) =>
    fetch(`${url}/v1/subjects/ada/${path}?alsoRead=team`, {
      method: 'POST',
      headers: {
        Authorization: `Bearer ${secret}`,
        'Content-Type': 'application/json',
        Accept: 'application/json, text/event-stream',
      },
      body: JSON.stringify(body),
    });
  const call = {
    jsonrpc: '2.0',
    id: 1,
    method: 'tools/call',
    params: { name: 'recall', arguments: { query: 'kiln' } },
  };
  expect((await post('mcp', narrow, call)).status).toBe(403);
  expect(await (await post('mcp', wide, call)).text()).toContain('The kiln is warm.');
  expect((await post('openai/chat/completions', narrow, { messages: [] })).status).toBe(403);
});

it('refuses too many subjects, or a bad one', async () => {
  const store = await testStore();
  const open = (alsoRead) => () => store.subject('ada', { alsoRead });
  expect(open([...'abcdefghijk'])).toThrow(expect.objectContaining({ code: 'limit_exceeded' }));
  expect(open([''])).toThrow(/alsoRead\[0\]/);
  expect(open('team')).toThrow(/alsoRead/);
});

it('reads them from the command, and warns of one that holds nothing', async () => {
  const { run } = testCli();
  await run(['--subject', 'team', 'remember', 'Deploys happen on Tuesdays.']);
  const { stdout, stderr } = await run(['--subject', 'ada', '--also-read', 'team,tema', 'recall', 'deploys']);
  expect(stdout).toMatch(/Tuesdays.*from team/s);
  expect(stderr).toContain('"tema"');
});
