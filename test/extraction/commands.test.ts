import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { expect, it } from 'vitest';
import { MAIN, testCli } from '../support/cli.js';
import { fact } from '../support/extracting.js';
import { chatCompletion, failure, openAiRules, serve } from '../support/provider-servers.js';

it('op reads the text form on stdin and prints JSON', async () => {
  const { run } = testCli();
  const input = 'Memory A [f1]: Lena lives in Graz.\r\nMemory B [f2]: Lena moved to Linz.\r\n';
  const { stdout } = await run(['op', 'RECONCILE'], { input });
  expect(JSON.parse(stdout)).toMatchObject({ verdict: 'supersedes', weaker_id: 'f1' });
  expect(await run(['op', 'reconcile', 'Hello'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Memory A [f1]'),
  });
  expect(await run(['op', 'dream', 'Hello'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('classify'),
  });
});

it('one command prints the extraction prompt, and another takes the reply', async () => {
  const { run, json } = testCli({ SEDIMENT_SPEAKER: 'Maya' });
  await run(['add', '--no-consolidate', 'I live in Porto.']);
  const { user, episodeIds } = await json(['extraction-prompt']);
  expect(user).toContain('I live in Porto.');
  const input = `\ufeff${JSON.stringify({ new_facts: [fact('lives_in', 'Porto', { evidence_episode_ids: episodeIds })] })}`;
  expect((await run(['apply-extraction', '--episode-ids', episodeIds.join()], { input })).stdout).toContain(
    '1 new memory',
  );
});

it('an add that is interrupted while the model reads says that its text is stored', async () => {
  const { url } = await serve(() => new Promise(() => child.kill('SIGINT')));
  const { env } = testCli({ SEDIMENT_MODEL: 'openai-compatible:test', SEDIMENT_MODEL_URL: `${url}/v1` });
  const child = spawn(process.execPath, [MAIN, '--json', 'add', 'I live in Porto.'], { env });
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'exit'),
  ]);
  expect([code, JSON.parse(stdout).added]).toEqual([130, 1]);
  expect(stderr).toContain('"sediment consolidate" carries on');
});

it('a refused key is reported with the way to retry, and usage counts every call', async () => {
  const content = JSON.stringify({ new_facts: [fact('lives_in', 'Porto')] });
  const rules = openAiRules(() => chatCompletion({ content }));
  const { url } = await serve((request, index) => (index === 1 ? failure(429, 'Slow down') : rules(request)));
  const { run } = testCli({
    SEDIMENT_SPEAKER: 'Maya',
    SEDIMENT_MODEL: 'openai:test',
    SEDIMENT_MODEL_URL: `${url}/v1`,
    SEDIMENT_MODEL_KEY: 'test-key',
  });

  const refused = await run(['add', 'I live in Porto.'], { env: { SEDIMENT_MODEL_KEY: 'wrong-key' } });
  expect(refused.code).toBe(6);
  expect(refused.stdout).toMatch(/Incorrect API key.*consolidate --retry/s);
  expect((await run(['consolidate', '--retry'])).stdout).toContain('1 new memory');
  expect((await run(['usage'])).stdout).toContain('2 calls · 1 failed · 120 tokens in · 30 out');
});
