import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, it, vi } from 'vitest';
import { opencodePlugin } from '../../src/integrations/hooks/opencode-plugin.js';
import { fakeRepository, withoutWorker } from '../support/agents.js';
import { MAIN, testCli } from '../support/cli.js';

// Gemini CLI and OpenCode themselves are driven in test/clients, which CI runs without them.

afterEach(() => vi.unstubAllEnvs());

function setUp() {
  const cli = testCli();
  withoutWorker(cli);
  const cwd = fakeRepository(join(cli.folder, 'billing'), 'git@example.com:acme/billing.git');
  const said = async () =>
    (await cli.run(['export'])).stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
      .flatMap(({ role, text }) => (role === 'user' || role === 'assistant' ? text : []));
  return { ...cli, cwd, said };
}

it("captures Gemini CLI's turns once, without what its hooks added", async () => {
  const { run, folder, cwd, said } = setUp();
  const path = join(folder, 'session.jsonl');
  const lines = [{ sessionId: 's1', projectHash: 'p' }];
  const turn = (prompt, reply) => {
    const context = { text: '<hook_context>&lt;sediment-memory&gt;Recalled.</hook_context>' };
    const message = (type, content) => ({ id: `m${lines.length}`, timestamp: new Date(), type, content });
    lines.push(message('user', [{ text: prompt }, context]));
    lines.push(message('gemini', reply));
    writeFileSync(path, lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
    const event = { hook_event_name: 'AfterAgent', session_id: 's1', transcript_path: path, cwd };
    return run(['hook', '--client', 'gemini-cli'], { input: JSON.stringify(event) });
  };
  await turn('I live in Leeds.', 'Noted.');
  await turn('I play the oboe.', 'Lovely.');
  expect(await said()).toEqual(['I live in Leeds.', 'Noted.', 'I play the oboe.', 'Lovely.']);
});

it("recalls and captures through OpenCode's plugin, and keeps no copy", async () => {
  const { run, env, folder, cwd, said } = setUp();
  writeFileSync(join(cwd, 'AGENTS.md'), 'Use pnpm.');
  writeFileSync(join(cwd, '.cursorrules'), 'Name branches after birds.');
  await run(['import', join(cwd, 'AGENTS.md'), join(cwd, '.cursorrules')]);
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);

  const messages = [];
  const session = {
    get: async ({ path }) => ({ data: { parentID: path.id === 'child' ? 's1' : undefined } }),
    messages: async () => ({ data: messages }),
  };
  const start = (command) =>
    opencodePlugin({ command, args: [MAIN, 'hook', '--client', 'opencode'] })({
      directory: cwd,
      client: { session },
    });
  const prompted = async (plugin, sessionID) => {
    const parts = [{ id: 'prt_1', type: 'text', text: 'I live in Leeds.' }];
    await plugin['chat.message']({ sessionID }, { message: { id: 'm1' }, parts });
    return parts;
  };
  const plugin = await start(process.execPath);
  expect(await prompted(plugin, 'child')).toHaveLength(1);
  expect(await prompted(await start(join(folder, 'gone')), 's1')).toHaveLength(1);
  const parts = await prompted(plugin, 's1');
  expect(parts[1]).toMatchObject({ synthetic: true, text: expect.stringContaining('after birds') });
  expect(JSON.stringify(parts)).not.toContain('pnpm');

  messages.push({ info: { id: 'm1', role: 'user', time: { created: Date.now() } }, parts });
  await plugin.event({ event: { type: 'session.idle', properties: { sessionID: 's1' } } });
  expect((await said()).sort()).toEqual(['I live in Leeds.', 'Name branches after birds.', 'Use pnpm.']);
  expect(readdirSync(join(folder, 'sediment', 'opencode'))).toEqual([]);
});
