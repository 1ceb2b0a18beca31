import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { HOOK_CLIENTS } from '../hooks/hook-clients.js';
import {
  ALLOWED_TOOLS,
  type Client,
  hookEntries,
  hookLaunch,
  type Launch,
  lastingPath,
  MARK,
  mcpLaunch,
  SERVER_NAME,
  shellLine,
} from './client.js';

const claudeCode: Client = {
  title: 'Claude Code',
  model: 'claude-code:haiku',
  files(launch) {
    const folder = process.env.CLAUDE_CONFIG_DIR;
    // Every version of Claude Code accepts a shell command. On Windows the shell varies, so it gets a program and
    // arguments.
    const hook =
      process.platform === 'win32' ? hookLaunch(launch) : { command: shellLine(hookLaunch(launch)) };
    const tools = ALLOWED_TOOLS.map((tool) => `mcp__${SERVER_NAME}__${tool}`);
    return [
      {
        path: join(folder || join(homedir(), '.claude'), 'settings.json'),
        entries: [
          ...hookEntries(HOOK_CLIENTS['claude-code'], (timeout) => ({ ...hook, timeout })),
          { kind: 'listed', path: ['permissions', 'allow'], words: tools },
        ],
      },
      {
        path: join(folder || homedir(), '.claude.json'),
        entries: [{ kind: 'server', server: mcpLaunch(launch) }],
      },
    ];
  },
};

const codex: Client = {
  title: 'Codex',
  model: 'codex:default',
  nextStep: "Codex skips new hooks until you trust them: type /hooks in it, and review Sediment's.",
  files(launch) {
    const folder = process.env.CODEX_HOME || join(homedir(), '.codex');
    const command = shellLine(hookLaunch(launch, '--client', 'codex'));
    // Codex doesn't wait for a server that is optional, and the first turn would go without its tools.
    const server = { ...mcpLaunch(launch), required: true };
    return [
      {
        path: join(folder, 'hooks.json'),
        entries: hookEntries(HOOK_CLIENTS.codex, (timeout) => ({ command, timeout })),
      },
      { path: join(folder, 'config.toml'), entries: [{ kind: 'server', under: 'mcp_servers', server }] },
    ];
  },
};

/** The lowest priority, so that any rule of the user's wins. */
const GEMINI_POLICY = `# ${MARK}
[[rule]]
mcpName = "${SERVER_NAME}"
toolName = ${JSON.stringify(ALLOWED_TOOLS)}
decision = "allow"
priority = 0
`;

const gemini: Client = {
  title: 'Gemini CLI',
  nextStep: 'Gemini CLI runs hooks and servers only in folders that you have trusted.',
  files(launch) {
    const folder = join(process.env.GEMINI_CLI_HOME || homedir(), '.gemini');
    const command = shellLine(hookLaunch(launch, '--client', 'gemini-cli'));
    const hooks = hookEntries(HOOK_CLIENTS['gemini-cli'], (seconds) => ({
      name: SERVER_NAME,
      command,
      timeout: seconds * 1_000,
    }));
    return [
      {
        path: join(folder, 'settings.json'),
        entries: [...hooks, { kind: 'server', server: mcpLaunch(launch) }],
      },
      { path: join(folder, 'policies', `${SERVER_NAME}.toml`), text: GEMINI_POLICY },
    ];
  },
};

const OPENCODE_PLUGIN = fileURLToPath(new URL('../hooks/opencode-plugin.js', import.meta.url));

const opencode: Client = {
  title: 'OpenCode',
  files(launch) {
    const folder = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'opencode');
    const settings = ['opencode.json', 'opencode.jsonc'].map((name) => join(folder, name));
    const { command, args } = mcpLaunch(launch);
    const plugin = [
      `import { opencodePlugin } from ${JSON.stringify(pathToFileURL(lastingPath(OPENCODE_PLUGIN)).href)};`,
      `export const Sediment = opencodePlugin(${JSON.stringify(hookLaunch(launch, '--client', 'opencode'))});`,
    ];
    return [
      {
        path: settings.find(existsSync) ?? join(folder, 'opencode.json'),
        entries: [{ kind: 'server', under: 'mcp', server: { type: 'local', command: [command, ...args] } }],
      },
      { path: join(folder, 'plugins', `${SERVER_NAME}.js`), text: `${plugin.join('\n')}\n` },
    ];
  },
};

const DESKTOP_SETTINGS = join('Claude', 'claude_desktop_config.json');

export const claudeDesktop: Client = {
  title: 'Claude Desktop',
  files: (launch) =>
    desktopSettingsFiles().map((path) => ({
      path,
      entries: [{ kind: 'server', server: mcpLaunch(launch) }],
    })),
};

function desktopSettingsFiles(): string[] {
  const { APPDATA, LOCALAPPDATA, XDG_CONFIG_HOME } = process.env;
  if (process.platform === 'darwin')
    return [join(homedir(), 'Library', 'Application Support', DESKTOP_SETTINGS)];
  if (process.platform !== 'win32')
    return [join(XDG_CONFIG_HOME || join(homedir(), '.config'), DESKTOP_SETTINGS)];

  // A packaged app reads its private copy of the file, if there is one. A new copy would hide the usual file.
  const packages = join(LOCALAPPDATA || join(homedir(), 'AppData', 'Local'), 'Packages');
  const copies = (existsSync(packages) ? readdirSync(packages) : [])
    .filter((name) => name.startsWith('Claude_'))
    .map((name) => join(packages, name, 'LocalCache', 'Roaming', DESKTOP_SETTINGS))
    .filter(existsSync);
  return [join(APPDATA || join(homedir(), 'AppData', 'Roaming'), DESKTOP_SETTINGS), ...copies];
}

// biome-ignore lint/suspicious/noTemplateCurlyInString: Cursor fills this in
const OPEN_FOLDER = '${workspaceFolder}';

const cursor: Client = {
  title: 'Cursor',
  files: (launch) => [
    {
      path: join(homedir(), '.cursor', 'mcp.json'),
      entries: [{ kind: 'server', server: mcpLaunch(launch, '--directory', OPEN_FOLDER) }],
    },
  ],
};

export const CLIENTS = new Map<string, Client>([
  ['claude-code', claudeCode],
  ['codex', codex],
  ['gemini', gemini],
  ['opencode', opencode],
  ['claude-desktop', claudeDesktop],
  ['cursor', cursor],
]);

/** What to paste into the settings of a client by hand. */
export function snippetFor(client: string, launch: Launch): string {
  const { command, args } = mcpLaunch(launch);
  if (client === 'codex')
    return `[mcp_servers.${SERVER_NAME}]\ncommand = ${JSON.stringify(command)}\nargs = ${JSON.stringify(args)}`;
  const key = client === 'vscode' ? 'servers' : 'mcpServers';
  return JSON.stringify({ [key]: { [SERVER_NAME]: { command, args } } }, null, 2);
}
