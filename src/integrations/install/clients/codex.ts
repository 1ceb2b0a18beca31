import { homedir } from 'node:os';
import { join } from 'node:path';
import { HOOK_CLIENTS } from '../../hooks/hook-clients.js';
import { type Client, hookEntries, hookLaunch, mcpLaunch, shellLine } from '../client.js';

export const codex: Client = {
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
