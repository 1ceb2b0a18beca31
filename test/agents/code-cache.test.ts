import { spawnSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, it } from 'vitest';
import { testCli } from '../support/cli.js';

// These need the bundle, which `npm run build` makes and `tsc` alone doesn't.

it('loads no package from outside the bundle when the command starts', () => {
  const start = readdirSync('dist/cli/chunks').find((name) => /^start-[\w-]{8}\.js$/.test(name));
  const [, imports] = /register\((\[.*?\])/.exec(readFileSync(`dist/cli/chunks/${start}`, 'utf8'));
  expect(JSON.parse(imports).filter((name) => !name.startsWith('node:'))).toEqual([]);
});

it("saves the prompt hook's compiled code once, and replaces a cache that V8 refuses", async () => {
  const cli = testCli();
  await cli.json(['remember', 'The staging database is called Larkfield.']);
  // A copy, since other tests' hooks write to the real one.
  const copy = join(cli.folder, 'package');
  for (const path of ['dist', 'package.json'])
    cpSync(path, join(copy, path), { recursive: true, filter: (file) => !/\.cache[.\d]*$/.test(file) });
  symlinkSync(resolve('node_modules'), join(copy, 'node_modules'));
  const chunks = join(copy, 'dist/cli/chunks');

  function prompt() {
    const { stdout, stderr } = spawnSync(process.execPath, [join(copy, 'dist/cli/main.js'), 'hook'], {
      input: JSON.stringify({
        hook_event_name: 'UserPromptSubmit',
        prompt: 'What is the staging database called?',
      }),
      env: cli.env,
      encoding: 'utf8',
    });
    expect([stdout, stderr]).toEqual([expect.stringContaining('Larkfield'), '']);
  }

  prompt();
  const cache = join(
    chunks,
    readdirSync(chunks).find((name) => /^start-.*\.cache$/.test(name)),
  );
  const saved = statSync(cache).ino;
  prompt();
  expect(statSync(cache).ino).toBe(saved);

  writeFileSync(cache, readFileSync(cache).subarray(0, 1_000));
  prompt();
  expect(statSync(cache).size).toBeGreaterThan(1_000);
});
