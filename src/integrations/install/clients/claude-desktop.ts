import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { type Client, mcpLaunch } from '../client.js';

const SETTINGS = join('Claude', 'claude_desktop_config.json');

export const claudeDesktop: Client = {
  title: 'Claude Desktop',
  files: (launch) =>
    settingsFiles().map((path) => ({ path, entries: [{ kind: 'server', server: mcpLaunch(launch) }] })),
};

function settingsFiles(): string[] {
  const { APPDATA, LOCALAPPDATA, XDG_CONFIG_HOME } = process.env;
  if (process.platform === 'darwin') return [join(homedir(), 'Library', 'Application Support', SETTINGS)];
  if (process.platform !== 'win32') return [join(XDG_CONFIG_HOME || join(homedir(), '.config'), SETTINGS)];

  // A packaged app reads its private copy of the file, if there is one. A new copy would hide the usual file.
  const packages = join(LOCALAPPDATA || join(homedir(), 'AppData', 'Local'), 'Packages');
  const copies = (existsSync(packages) ? readdirSync(packages) : [])
    .filter((name) => name.startsWith('Claude_'))
    .map((name) => join(packages, name, 'LocalCache', 'Roaming', SETTINGS))
    .filter(existsSync);
  return [join(APPDATA || join(homedir(), 'AppData', 'Roaming'), SETTINGS), ...copies];
}
