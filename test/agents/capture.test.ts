import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { claudeSession, fakeRepository, withoutWorker } from '../support/agents.js';
import { testCli } from '../support/cli.js';
import { testProject, turn } from '../support/coding-sessions.js';
import { testStore } from '../support/stores.js';

async function setUp() {
  const cli = testCli();
  withoutWorker(cli);
  const store = await testStore({ database: cli.env.SEDIMENT_DB });
  const cwd = fakeRepository(join(cli.folder, 'ferry'), 'https://example.com/acme/ferry');
  const owner = store.subject('default', { scope: '*' });
  const found = async (words) =>
    (await owner.recall(words, { only: 'episodes' })).hits.map(
      ({ episode }) => `${episode.scope}: ${episode.text}`,
    );
  return { cli, store, cwd, found, session: claudeSession(cli, { cwd }) };
}

it('captures a headless run only when asked to', async () => {
  const { textOf, captureText, work } = await testProject();
  const turns = [turn('Always answer in JSON.')];
  const headless = textOf('a', turns).replaceAll('"cli"', '"sdk-cli"');
  expect(await captureText('a', headless)).toBe(0);
  expect(await work('b', turns, { client: 'codex', source: 'exec' })).toBe(0);
  expect(await captureText('c', headless, { capture: 'all' })).toBe(1);
});

it('captures nothing that was said while a variable or a git setting had turned capture off', async () => {
  const { cwd, session, found } = await setUp();
  session.say('user', 'A walrus.');
  await session.send('Stop', {}, { env: { SEDIMENT_CAPTURE: '0' } });
  const config = join(cwd, '.git', 'config');
  const before = readFileSync(config);
  appendFileSync(config, '[sediment]\n\tcapture = false\n');
  await session.send('SessionStart');
  session.say('user', 'Another walrus.');
  await session.send('Stop');
  writeFileSync(config, before);
  await session.send('SessionStart', { source: 'resume' });
  session.say('user', 'A third walrus.');
  await session.send('Stop');
  expect(await found('walrus')).toEqual(['example.com/acme/ferry: A third walrus.']);
});

it('keeps a session in its project after the agent has gone into another repository', async () => {
  const { cli, cwd, session, found } = await setUp();
  const nested = fakeRepository(join(cwd, 'vendor'), 'https://example.com/other/vendor');
  await session.send('SessionStart');
  session.say('user', 'A walrus.');
  await session.send('Stop', { cwd: nested });
  const unseen = claudeSession(cli, { id: 'session-2', cwd: nested });
  unseen.say('user', 'Two walruses.');
  await unseen.send('Stop', {}, { env: { CLAUDE_PROJECT_DIR: cwd } });
  expect((await found('walrus')).sort()).toEqual([
    'example.com/acme/ferry: A walrus.',
    'example.com/acme/ferry: Two walruses.',
  ]);
});

it('reports a damaged line once, and keeps the rest', async () => {
  const { cli, session, found } = await setUp();
  session.say('user', 'A walrus.');
  appendFileSync(session.transcript, '{"type": "user", "mess\n');
  expect(await session.send('Stop')).toEqual({
    code: 0,
    stdout: '',
    stderr: expect.stringContaining('1 damaged line'),
  });
  session.say('assistant', 'Two walruses.');
  expect((await session.send('Stop')).stderr).toBe('');
  expect(await found('walrus')).toHaveLength(2);
  expect(readFileSync(`${cli.env.SEDIMENT_DB}-hooks/worker.log`, 'utf8')).toContain(session.transcript);
});

it('hands off a session that was killed in mid-turn, and tells of a file again only after a compaction', async () => {
  const { cli, store, cwd, session } = await setUp();
  await session.send('UserPromptSubmit', { prompt: 'Paint the hull.' });
  session.say('user', 'Paint the hull.');
  const next = claudeSession(cli, { id: 'session-2', cwd });
  expect(await next.contextFor('SessionStart', { source: 'startup' })).toContain('Request: Paint the hull.');

  await store
    .subject('default', { scope: 'example.com/acme/ferry' })
    .remember('A script writes src/hull.ts.');
  const touch = () => next.contextFor('PostToolUse', { tool_input: { file_path: join(cwd, 'src/hull.ts') } });
  expect([await touch(), await touch()]).toEqual([expect.stringContaining('script'), '']);
  expect(await next.contextFor('SessionStart', { source: 'compact' })).toContain('script');
});

it('imports each transcript into the scope of its own folder, unless a scope is given', async () => {
  const { cli, store, cwd, found } = await setUp();
  const { textOf } = await testProject();
  const write = (id, options) => {
    const path = join(cli.folder, `${id}.jsonl`);
    writeFileSync(path, textOf(id, [turn(`Walrus ${id}.`)], options));
    return path;
  };
  const paths = [
    write('a', { cwd: join(cwd, 'src') }),
    write('b', { cwd, client: 'codex' }),
    write('c', { cwd: cli.folder }),
    write('d', { cwd: '/long/gone' }),
  ];
  const { warnings } = await store.subject('default', { scope: '*' }).import(paths);
  await store.subject('default', { scope: 'chosen' }).import(write('e', { cwd }));
  expect(warnings).toMatchObject([{ message: expect.stringContaining('/long/gone') }]);
  expect((await found('walrus')).sort()).toEqual([
    '/long/gone: Walrus d.',
    'chosen: Walrus e.',
    'example.com/acme/ferry: Walrus a.',
    'example.com/acme/ferry: Walrus b.',
    'global: Walrus c.',
  ]);
});
