import { homedir } from 'node:os';
import { join } from 'node:path';
import { HOOK_CLIENTS } from '../../hooks/hook-clients.js';
import {
  ALLOWED_TOOLS,
  type Client,
  hookEntries,
  hookLaunch,
  mcpLaunch,
  SERVER_NAME,
  shellLine,
} from '../client.js';

export const claudeCode: Client = {
  title: 'Claude Code',
  model: 'claude-code:haiku',
  files(launch) {
    const folder = process.env.CLAUDE_CONFIG_DIR;
    // Every version runs a line in a shell. On Windows that may be any of several, so there it is given none.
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
