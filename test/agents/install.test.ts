import { execSync } from 'node:child_process';
import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { lastingPath, shellLine } from '../../src/integrations/install/client.js';
import { claudeDesktop } from '../../src/integrations/install/clients.js';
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
    CODEX_HOME: '',
    GEMINI_CLI_HOME: '',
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

describe('what install writes', () => {
  it.each(['codex', 'gemini', 'opencode'])('is written once for %s, and undone', async (client) => {
    const { json, home } = setUp();
    const { files } = await json(['install', client]);
    expect(files).not.toEqual([]);
    for (const { path } of files) expect(readFileSync(path, 'utf8')).toContain('sediment');
    expect(await json(['install', client])).toMatchObject({ written: false });
    await json(['install', client, '--undo']);
    const left = readdirSync(home, { recursive: true })
      .map((name) => join(home, name))
      .filter((path) => statSync(path).isFile());
    expect(left.map((path) => readFileSync(path, 'utf8').trim()).join('')).toMatch(/^(\{\})+$/);
  });

  it('names the store that this shell uses, and warns of what the client may lack', async () => {
    const { run, read, home, folder } = setUp({
      SEDIMENT_DB: '',
      OPENAI_API_KEY: 'hush',
      PGPASSWORD: 'hush',
    });
    const args = () => read('.claude.json').mcpServers.sediment.args.slice(1);
    expect((await run(['install', 'claude-code'])).stderr).toMatch(/spends your plan.*claude-code:haiku/);
    expect(args()).toEqual(['--db', join(folder, 'sediment', 'memory.db'), 'mcp']);
    expect(read('.claude/settings.json').permissions.allow).toContain('mcp__sediment__recall');

    const config = join(home, 'sediment', 'config.json');
    mkdirSync(join(home, 'sediment'));
    writeFileSync(config, JSON.stringify({ db: 'postgres://maya@127.0.0.1/memory', model: 'openai:mini' }));
    const { stderr } = await run(['install', 'claude-code']);
    expect(args()).toEqual(['--config', config, 'mcp']);
    expect(stderr).toMatch(/OPENAI_API_KEY.*PGPASSWORD/s);
    expect(stderr).not.toContain('hush');
  });

  it("outlasts an upgrade of Homebrew's Node", () => {
    const prefix = scratchFolder();
    const node = join(prefix, 'Cellar/node@22/22.1.0/bin');
    mkdirSync(node, { recursive: true });
    expect(lastingPath(node)).toBe(node);
    mkdirSync(join(prefix, 'opt'));
    symlinkSync(join(node, '..'), join(prefix, 'opt/node@22'));
    expect(lastingPath(node)).toBe(join(prefix, 'opt/node@22/bin'));
  });

  it("suits PowerShell and a packaged Claude Desktop's copy of its settings", () => {
    const local = scratchFolder();
    const copy = join(local, 'Packages/Claude_abc/LocalCache/Roaming/Claude/claude_desktop_config.json');
    mkdirSync(join(copy, '..'), { recursive: true });
    writeFileSync(copy, '{}');
    vi.stubEnv('LOCALAPPDATA', local);
    const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
    onTestFinished(() => void [platform.mockRestore(), vi.unstubAllEnvs()]);
    const launch = { command: "C:\\O'Neil\\node.exe", args: ['$x'] };
    expect(claudeDesktop.files(launch).map(({ path }) => path)).toContain(copy);
    expect(shellLine(launch)).toBe("& 'C:\\O''Neil\\node.exe' '$x'");
  });

  it("leaves a file of the user's that has the name of its own", () => {
    const file = { path: join(scratchFolder(), 'sediment.js'), text: '// --managed-by=sediment' };
    writeFileSync(file.path, '// Mine.');
    expect(() => planEdit(file, false)).toThrow(/did not write it/);
    expect(planEdit(file, true).changes).toEqual([]);
  });
});

describe('editing TOML', () => {
  function edit(text, undo = false, command = 'C:\\node') {
    const path = join(scratchFolder(), 'config.toml');
    writeFileSync(path, text);
    const server = { command, args: ['mcp'], required: true };
    return planEdit({ path, entries: [{ kind: 'server', under: 'mcp_servers', server }] }, undo).text;
  }

  it('gives any file back byte for byte', () => {
    const lines = [
      '',
      '# Mine.',
      'model = "a" # Quick.',
      '[mcp_servers.other]',
      "note = '''\n[mcp_servers.sediment]\n'''",
    ];
    const file = fc.tuple(
      fc.constantFrom('', '\uFEFF'),
      fc.shuffledSubarray(lines),
      fc.constantFrom('\n', '\r\n'),
    );
    fc.assert(
      fc.property(file, ([mark, some, end]) => {
        const text = mark + some.join(end);
        const installed = edit(text);
        expect(installed).toContain('required = true');
        expect(edit(installed)).toBe(installed);
        expect(edit(edit(installed, false, '/moved'), true)).toBe(text);
      }),
      { seed: 1, numRuns: 60 },
    );
  });

  it('takes over a table that was pasted in, and keeps what the user added', () => {
    const pasted =
      '[mcp_servers."sediment"]\ncommand = "old" # Mine.\n\n[mcp_servers.sediment.env]\nKEY = "hush"\n';
    const installed = edit(`a = 1\n\n${pasted}\n[b]\n`, false, 'node');
    expect(installed).toMatch(/command = "node" # Mine.\nargs = \["mcp"\]\nrequired = true\n.*hush/s);
    expect(edit(installed, true)).toBe('a = 1\n\n[b]\n');
  });

  it.each(['a = ', 'mcp_servers = { other = {} }', '[mcp_servers]\nsediment.command = "x"'])(
    'refuses %s',
    (text) => {
      expect(() => edit(text)).toThrow(/Nothing was changed/);
    },
  );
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
