import { expect, test } from 'vitest';
import { testCli } from '../../../test/support/cli.js';

test('history goes in through a pipe, and comes out as an export and a backup', async () => {
  const { run, json } = testCli();
  const input = '{"memory":"Keeps bees"}\n{"memory":\n';
  const imported = await run(['import'], { input });
  expect(imported.stdout).toContain('Added 1 message, with 1 memory, from 1 mem0 file.');
  expect(imported.stderr).toContain('stdin, line 2: skipped');

  const { stdout: exported } = await run(['export']);
  expect(await json(['--subject', 'copy', 'import', '-'], { input: exported })).toMatchObject({
    added: 1,
    memories: 1,
  });
  await json(['backup', 'copy.db']);
  expect((await json(['--db', 'copy.db', '--subject', 'copy', 'list'])).items).toMatchObject([
    { claim: 'Keeps bees' },
  ]);
}, 60_000);

test('the exit code tells a partial import from a failed one', async () => {
  const { run } = testCli();
  const input = '[{"role":"user","content":"Hello"}]';
  expect(await run(['import', '-', 'missing.json', '--no-consolidate'], { input })).toMatchObject({
    code: 6,
  });
  expect(await run(['import'], { input: 'sku,price\nA1,3' })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('a table'),
  });
}, 60_000);
