import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { type Client, hookLaunch, mcpLaunch, SERVER_NAME } from '../client.js';
import { lastingPath } from '../lasting-path.js';

const PLUGIN = fileURLToPath(new URL('../../hooks/opencode-plugin.js', import.meta.url));

export const opencode: Client = {
  title: 'OpenCode',
  files(launch) {
    const folder = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'opencode');
    const settings = ['opencode.json', 'opencode.jsonc'].map((name) => join(folder, name));
    const { command, args } = mcpLaunch(launch);
    const plugin = [
      `import { opencodePlugin } from ${JSON.stringify(pathToFileURL(lastingPath(PLUGIN)).href)};`,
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
