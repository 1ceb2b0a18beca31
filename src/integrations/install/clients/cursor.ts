import { homedir } from 'node:os';
import { join } from 'node:path';
import { type Client, mcpLaunch } from '../client.js';

// biome-ignore lint/suspicious/noTemplateCurlyInString: Cursor fills this in
const OPEN_FOLDER = '${workspaceFolder}';

export const cursor: Client = {
  title: 'Cursor',
  files: (launch) => [
    {
      path: join(homedir(), '.cursor', 'mcp.json'),
      entries: [{ kind: 'server', server: mcpLaunch(launch, '--directory', OPEN_FOLDER) }],
    },
  ],
};
