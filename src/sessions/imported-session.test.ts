import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { fakeRepository } from '../../test/support/agents.js';
import { fails, passes, TRANSCRIPTS, testProject, turn } from '../../test/support/coding-sessions.js';
import { scratchFolder } from '../../test/support/databases.js';
import { jsonLines } from '../../test/support/read-file.js';
import { claims, testStore } from '../../test/support/stores.js';
import { readGeminiSession } from './transcripts/gemini-session.js';

const TURNS = [
  turn(
    'Price the crossings.',
    { edit: 'booking/fares.py' },
    fails('npm test', 'error: no such script'),
    passes('pnpm test'),
    fails('ruff check', 'Found 1 error.'),
    'Done.',
  ),
];

describe.each(Object.keys(TRANSCRIPTS))('an imported session of %s', (client) => {
  it('leaves what its hooks would have, once', async () => {
    const [captured, imported] = [await testProject(), await testProject()];
    await captured.work('a', TURNS, { client });
    const data = imported.textOf('a', TURNS, { client });
    await imported.memory.import({ data }, { dryRun: true });
    expect(await imported.agent().start()).toBe('');
    for (const _ of [1, 2]) await imported.memory.import({ data });

    expect(await imported.agent().start()).toContain('Failing command: `ruff check`');
    expect(await imported.agent().start()).toBe(await captured.agent().start());
    await imported.memory.consolidate();
    expect(await claims(imported.memory, { kinds: ['lesson'] })).toEqual([
      '`pnpm test` works in this project, where `npm test` failed.',
    ]);
  });

  it('gives no notes once it was erased', async () => {
    const { memory, textOf } = await testProject();
    await memory.import({ data: textOf('a', [turn('Price the crossings.')], { client }) });
    expect((await memory.erase({ conversation: 'a' })).episodes).toBeGreaterThan(0);
    await memory.import({ data: textOf('a', TURNS, { client }) });
    expect((await memory.recall('fares.py pnpm')).hits).toEqual([]);
  });

  it('teaches nothing if it was headless, unless that is asked for', async () => {
    const outcomes = [];
    for (const headless of [false, true]) {
      const { memory, textOf, agent } = await testProject();
      const text = textOf('a', TURNS, { client, source: 'exec' });
      const data = text
        .replaceAll('{"type"', '{"entrypoint":"sdk-cli","type"')
        .replaceAll('"cli"', '"sdk-cli"');
      const { added, warnings } = await memory.import({ data }, { headless });
      const { episodes } = await memory.consolidate();
      outcomes.push([added, warnings.length, episodes, (await agent().start()) !== '']);
    }
    expect(outcomes).toEqual([
      [2, 1, 0, false],
      [2, 0, 2, true],
    ]);
  });
});

it("tells Gemini CLI's folder, and its typed sessions, from the files around them", async () => {
  const folder = scratchFolder();
  const root = fakeRepository(join(scratchFolder(), 'ferry'), 'git@example.com:acme/ferry.git');
  const pathOf = (id) => join(folder, 'chats', `${id}.jsonl`);
  mkdirSync(join(folder, 'chats'));
  writeFileSync(join(folder, '.project_root'), root);
  const history = ['Price the typed crossings.', 'Price the cleared crossings.'];
  writeFileSync(
    join(folder, 'logs.json'),
    JSON.stringify(history.map((message) => ({ sessionId: 'typed', message }))),
  );
  const sessions = ['cleared', 'scripted', 'typed'];
  for (const sessionId of sessions) {
    const prompt = { id: '1', type: 'user', content: `Price the ${sessionId} crossings.` };
    writeFileSync(pathOf(sessionId), jsonLines([{ sessionId, projectHash: 'abc' }, prompt]));
  }

  const pages = await Promise.all(sessions.map((id) => readGeminiSession(pathOf(id), 0)));
  expect(pages.map(({ isHeadless }) => isHeadless)).toEqual([false, true, false]);
  const owner = (await testStore()).subject('maya', { scope: '*' });
  await owner.import(join(folder, 'chats'));
  const { hits } = await owner.recall('crossings');
  const episodes = hits.map(({ episode }) => episode);
  expect(episodes.sort((one, other) => one.conversation.localeCompare(other.conversation))).toMatchObject(
    ['human', 'tool', 'human'].map((origin) => ({ origin, scope: 'example.com/acme/ferry' })),
  );
});
