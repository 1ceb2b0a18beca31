import { type Client, type Launch, mcpLaunch, SERVER_NAME } from '../client.js';
import { claudeCode } from './claude-code.js';
import { claudeDesktop } from './claude-desktop.js';
import { codex } from './codex.js';
import { cursor } from './cursor.js';
import { gemini } from './gemini.js';
import { opencode } from './opencode.js';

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
