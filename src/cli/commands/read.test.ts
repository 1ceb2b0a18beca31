import { expect, test } from 'vitest';
import { testCli } from '../../../test/support/cli.js';

test('recall and context print hits for people and for programs, under their filters', async () => {
  const { run, json } = testCli();
  await run(['add', '--no-consolidate', 'The ferry \u001b[2Jleaves at dawn.']);

  const { stdout } = await run(['recall', 'ferry', '--explain']);
  expect(stdout).toMatch(/leaves at dawn[\s\S]*score \d\.\d+ = .*keywords/);
  expect(stdout).not.toContain('\u001b');
  expect((await run(['recall', 'ferry', '--as-of', '2001-01-01'])).stdout).toBe('Nothing relevant.\n');
  expect(await run(['recall', 'ferry', '--limit', '0'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('limit'),
  });

  const context = await json(['context', '-', '--tokens', '100'], { input: 'When is the ferry?' });
  expect(context).toMatchObject({ text: expect.stringContaining('dawn'), hits: [{ type: 'episode' }] });
});
