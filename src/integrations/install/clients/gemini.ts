import { homedir } from 'node:os';
import { join } from 'node:path';
import { HOOK_CLIENTS } from '../../hooks/hook-clients.js';
import {
  ALLOWED_TOOLS,
  type Client,
  hookEntries,
  hookLaunch,
  MARK,
  mcpLaunch,
  SERVER_NAME,
  shellLine,
} from '../client.js';

/** The lowest priority, so that any rule of the user's wins. */
const POLICY = `# ${MARK}
[[rule]]
mcpName = "${SERVER_NAME}"
toolName = ${JSON.stringify(ALLOWED_TOOLS)}
decision = "allow"
priority = 0
`;

export const gemini: Client = {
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
      { path: join(folder, 'policies', `${SERVER_NAME}.toml`), text: POLICY },
    ];
  },
};
