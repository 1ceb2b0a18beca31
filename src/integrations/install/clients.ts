import { homedir } from 'node:os';
import { join } from 'node:path';
import { HOOK_CLIENTS } from '../hooks/hook-clients.js';

/** How to start Sediment: whole paths, since a desktop app doesn't have the shell's PATH. */
export interface Launch {
  command: string;
  args: string[];
}

/** One thing that Sediment keeps in a client's settings: a server under its name, or a hook in an event's list. */
export type Entry =
  | { kind: 'server'; server: Launch }
  | { kind: 'hook'; event: string; matcher?: string; hook: Record<string, unknown> };

export interface SettingsFile {
  path: string;
  entries: Entry[];
}

export const SERVER_NAME = 'sediment';

/** Tells the hooks that were installed from any that the user wrote, wherever Sediment has moved since. */
export const HOOK_MARK = '--managed-by=sediment';

// biome-ignore lint/suspicious/noTemplateCurlyInString: Cursor fills this in
const OPEN_FOLDER = '${workspaceFolder}';

/** The clients whose settings Sediment can edit. */
export const CLIENTS: Record<string, { title: string; files(launch: Launch): SettingsFile[] }> = {
  'claude-code': {
    title: 'Claude Code',
    files(launch) {
      const folder = process.env.CLAUDE_CONFIG_DIR;
      const hooks = Object.entries(HOOK_CLIENTS['claude-code'].events).map(
        ([event, { timeout, matcher }]): Entry => ({
          kind: 'hook',
          event,
          matcher,
          hook: { type: 'command', ...hookCommand(launch), timeout },
        }),
      );
      return [
        { path: join(folder || join(homedir(), '.claude'), 'settings.json'), entries: hooks },
        { path: join(folder || homedir(), '.claude.json'), entries: [server(launch)] },
      ];
    },
  },
  'claude-desktop': {
    title: 'Claude Desktop',
    files: (launch) => [
      {
        path: join(applicationSettings(), 'Claude', 'claude_desktop_config.json'),
        entries: [server(launch)],
      },
    ],
  },
  cursor: {
    title: 'Cursor',
    files: (launch) => [
      {
        path: join(homedir(), '.cursor', 'mcp.json'),
        entries: [server(launch, '--directory', OPEN_FOLDER)],
      },
    ],
  },
};

/** What to paste into the settings of any other client. */
export function snippetFor(client: string, launch: Launch): string {
  const { command, args } = server(launch).server;
  if (client === 'codex')
    return `[mcp_servers.${SERVER_NAME}]\ncommand = ${JSON.stringify(command)}\nargs = ${JSON.stringify(args)}`;
  const key = client === 'vscode' ? 'servers' : 'mcpServers';
  return JSON.stringify({ [key]: { [SERVER_NAME]: { command, args } } }, null, 2);
}

function server({ command, args }: Launch, ...flags: string[]): Extract<Entry, { kind: 'server' }> {
  return { kind: 'server', server: { command, args: [...args, 'mcp', ...flags] } };
}

/** Every version of Claude Code runs a line in a shell. Windows has several shells, so there it is given none. */
function hookCommand({ command, args: leading }: Launch): Partial<Launch> {
  const args = [...leading, 'hook', HOOK_MARK];
  return process.platform === 'win32'
    ? { command, args }
    : { command: [command, ...args].map(shellWord).join(' ') };
}

function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

function applicationSettings(): string {
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support');
  if (process.platform === 'win32') return process.env.APPDATA || join(homedir(), 'AppData', 'Roaming');
  return process.env.XDG_CONFIG_HOME || join(homedir(), '.config');
}
