import { execSync } from 'node:child_process';
import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { planEdit, writeEdit } from '../../src/integrations/install/edit-settings.js';
import { testCli } from '../support/cli.js';
import { scratchFolder } from '../support/databases.js';
import { testStore } from '../support/stores.js';

/** The command, in a home of its own. */
function setUp(environment = {}) {
  const home = scratchFolder();
  const cli = testCli({
    HOME: home,
    USERPROFILE: home,
    APPDATA: home,
    XDG_CONFIG_HOME: home,
    CLAUDE_CONFIG_DIR: '',
    ...environment,
  });
  return { ...cli, home, read: (path) => JSON.parse(readFileSync(join(home, path), 'utf8')) };
}

describe('sediment install', () => {
  it('gives Claude Code a hook that runs, once, and takes it back', async () => {
    const database = join(scratchFolder(), "maya's $HOME.db");
    const { run, json, read, home, env } = setUp({ SEDIMENT_DB: database });
    await (await testStore({ database })).subject('maya').remember('We deploy on Tuesdays.');
    const install = ['--subject', 'maya', 'install', 'claude-code'];

    expect((await run([...install, '--dry-run'])).stdout).toContain('+ hooks.Stop');
    expect(existsSync(join(home, '.claude'))).toBe(false);
    await run(install);
    expect(await json(install)).toMatchObject({ written: false, files: [] });
    expect(read('.claude.json').mcpServers.sediment.args.slice(1)).toEqual([
      '--db',
      database,
      '--subject',
      'maya',
      'mcp',
    ]);

    const [{ hooks }] = read('.claude/settings.json').hooks.UserPromptSubmit;
    const input = JSON.stringify({
      hook_event_name: 'UserPromptSubmit',
      prompt: 'When do we deploy?',
      cwd: home,
    });
    expect(execSync(hooks[0].command, { input, env: { HOME: home, PATH: env.PATH } }).toString()).toContain(
      'Tuesdays',
    );

    await run(['install', 'claude-code', '--undo']);
    expect([read('.claude.json'), read('.claude/settings.json')]).toEqual([{}, {}]);
  });

  it('changes neither file when one is broken', async () => {
    const { run, home } = setUp();
    writeFileSync(join(home, '.claude.json'), '{\n"theme": dark');
    expect(await run(['install', 'claude-code'])).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/\.claude\.json.*line 2/),
    });
    expect(existsSync(join(home, '.claude'))).toBe(false);
  });

  it('knows Claude Desktop and Cursor, and prints a snippet for the rest', async () => {
    const { json, home } = setUp();
    const [desktop, cursor, other] = await Promise.all(
      ['claude-desktop', 'cursor', 'zed'].map((client) => json(['install', client])),
    );
    for (const [{ path }] of [desktop.files, cursor.files]) {
      expect(path.startsWith(home)).toBe(true);
      expect(JSON.parse(readFileSync(path, 'utf8')).mcpServers.sediment.args).toContain('mcp');
    }
    expect(JSON.parse(other.snippet).mcpServers.sediment.command).toBe(process.execPath);
  });
});

describe('editing settings', () => {
  const entriesFor = (command) => [
    { kind: 'server', server: { command, args: ['mcp'] } },
    {
      kind: 'hook',
      event: 'Stop',
      hook: { type: 'command', command: `${command} hook --managed-by=sediment` },
    },
  ];
  function fileWith(text) {
    const path = join(scratchFolder(), 'settings.json');
    writeFileSync(path, text);
    const edit = (undo = false, command = 'node') => {
      writeEdit(planEdit({ path, entries: entriesFor(command) }, undo));
      return readFileSync(path, 'utf8');
    };
    return { path, edit };
  }
  const theirs = {
    hooks: { Stop: [{ hooks: [{ type: 'command', command: 'say done' }] }] },
    mcpServers: { other: { command: 'x' } },
    theme: 'dark',
  };

  it.each([
    ['two spaces', `${JSON.stringify(theirs, null, 2)}\n`],
    [
      'tabs, CRLF and a byte-order mark',
      `\uFEFF${JSON.stringify(theirs, null, '\t').replaceAll('\n', '\r\n')}`,
    ],
    ['comments', '{\n    // Mine.\n    "theme": "dark" // Easy on the eyes.\n}\n'],
    ['nothing', '{}\n'],
  ])('gives a file with %s back byte for byte', (_name, text) => {
    const { edit } = fileWith(text);
    const installed = edit();
    expect(installed).toContain('sediment');
    expect(edit()).toBe(installed);
    expect(edit(false, '/moved/node').match(/node/g)).toHaveLength(2);
    expect(edit(true)).toBe(text);
  });

  it('keeps any other settings', () => {
    const { path, edit } = fileWith('');
    const settings = fc.dictionary(fc.stringMatching(/^[A-Z /"]{1,6}$/), fc.jsonValue({ maxDepth: 2 }), {
      maxKeys: 4,
    });
    fc.assert(
      fc.property(
        settings,
        fc.constantFrom({}, theirs),
        fc.constantFrom(0, 2, '\t'),
        (own, more, indentation) => {
          const text = JSON.stringify({ ...more, ...own }, null, indentation);
          writeFileSync(path, text);
          expect(JSON.parse(edit()).hooks.Stop.at(-1).hooks).toEqual([entriesFor('node')[1].hook]);
          expect(JSON.parse(edit(true))).toEqual(JSON.parse(text));
        },
      ),
      { seed: 1, numRuns: 60 },
    );
  });

  it("keeps what the user added to Sediment's entries, and shows none of it", () => {
    const ours = { type: 'command', command: 'old hook --managed-by=sediment' };
    const { path, edit } = fileWith(
      JSON.stringify({
        mcpServers: { sediment: { env: { KEY: 'hush' } } },
        hooks: { Stop: [{ hooks: [ours, { command: 'say done' }] }] },
      }),
    );
    expect(JSON.stringify(planEdit({ path, entries: entriesFor('node') }, false).changes)).not.toContain(
      'hush',
    );
    expect(edit()).toContain('hush');
    expect(JSON.parse(edit(true))).toEqual({ hooks: { Stop: [{ hooks: [{ command: 'say done' }] }] } });
  });

  it.each(['[]', '{"hooks": []}', '{"hooks": {"Stop": {}}}', '{"mcpServers": null}'])(
    'refuses %s',
    (text) => {
      expect(() => fileWith(text).edit()).toThrow(/Nothing was changed/);
    },
  );

  it('writes through a link, and keeps the mode', () => {
    const { path } = fileWith('{}');
    chmodSync(path, 0o640);
    const folder = join(scratchFolder(), '.cursor');
    mkdirSync(folder);
    symlinkSync(path, join(folder, 'mcp.json'));
    writeEdit(planEdit({ path: join(folder, 'mcp.json'), entries: entriesFor('node') }, false));
    expect(lstatSync(join(folder, 'mcp.json')).isSymbolicLink()).toBe(true);
    expect([statSync(path).mode & 0o777, readFileSync(path, 'utf8').includes('sediment')]).toEqual([
      0o640,
      true,
    ]);
  });
});
