import { mkdirSync, writeFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';
import { fakeRepository } from '../support/agents.js';
import { MAIN } from '../support/cli.js';
import { scratchFolder } from '../support/databases.js';
import { scriptedApi } from './scripted-api.js';

/** The clients that `.ci/clients.sh` has installed and asks for. */
export const clients = process.env.SEDIMENT_TEST_CLIENTS?.split(' ') ?? [];

const PLATFORM = `linux-${process.arch}`;

/** How to start each client, point it at the scripted model, and have that model call a tool of Sediment's. */
const CLIENTS = {
  'claude-code': {
    command: 'claude',
    binary: `@anthropic-ai/claude-code-${PLATFORM}/claude`,
    args: ['-p'],
    files: () => ({}),
    calls: (tool, input) => [
      { name: 'ToolSearch', input: { query: `select:mcp__sediment__${tool}` } },
      { name: `mcp__sediment__${tool}`, input },
    ],
  },
  codex: {
    command: 'codex',
    binary: '@openai/codex/bin/codex.js',
    // The flag stands in for the review in /hooks, which needs a person. Sediment's own calls get it too.
    prelude: 'if [ "$1" = exec ]; then shift; set -- exec --dangerously-bypass-hook-trust "$@"; fi',
    args: ['exec', '--skip-git-repo-check'],
    files: (url) => ({
      '.codex/config.toml': `model = "gpt-5.5"
model_provider = "scripted"

[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
wire_api = "responses"
env_key = "DUMMY_KEY"
stream_max_retries = 0
`,
    }),
    calls: (name, input) => [{ namespace: 'mcp__sediment', name, input }],
  },
  gemini: {
    command: 'gemini',
    binary: '.bin/gemini',
    args: ['--model', 'gemini-2.5-flash', '-p'],
    files: (_url, project) => ({
      '.gemini/settings.json': { security: { auth: { selectedType: 'gemini-api-key' } } },
      '.gemini/trustedFolders.json': { [project]: 'TRUST_FOLDER' },
    }),
    calls: (tool, input) => [{ name: `mcp_sediment_${tool}`, input }],
  },
  opencode: {
    command: 'opencode',
    binary: `opencode-${PLATFORM}/bin/opencode`,
    args: ['run', '--title', 'Test'],
    files: (url) => ({
      '.config/opencode/opencode.json': {
        model: 'scripted/model',
        provider: {
          scripted: {
            npm: '@ai-sdk/openai-compatible',
            options: { baseURL: `${url}/v1`, apiKey: 'dummy' },
            models: { model: {} },
          },
        },
      },
    }),
    calls: (tool, input) => [{ name: `sediment_${tool}`, input }],
  },
};

/** A fresh home with a repository in it, whose clients have only the scripted model to talk to. */
export async function isolatedHome() {
  if (Object.keys(networkInterfaces()).join() !== 'lo')
    throw new Error('The real clients may not run with a network. Use .ci/clients.sh.');
  const api = await scriptedApi();
  onTestFinished(api.close);
  const home = scratchFolder();
  const project = fakeRepository(join(home, 'billing'), 'git@example.com:acme/billing.git');
  const write = (path, content) => {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), typeof content === 'string' ? content : JSON.stringify(content));
  };

  mkdirSync(join(home, 'bin'));
  for (const { command, binary, prelude = '', files } of clients.map((name) => CLIENTS[name])) {
    const program = join(process.env.SEDIMENT_TEST_CLIENTS_FOLDER, 'node_modules', binary);
    writeFileSync(join(home, 'bin', command), `#!/bin/sh\n${prelude}\nexec '${program}' "$@"\n`, {
      mode: 0o755,
    });
    for (const [path, content] of Object.entries(files(api.url, project))) write(path, content);
  }
  // Every run here is headless, and those are left out by default.
  write('.config/sediment/config.json', { embedder: false, reader: false, capture: 'all' });

  const env = {
    HOME: home,
    PWD: project,
    PATH: `${join(home, 'bin')}:${process.env.PATH}`,
    SEDIMENT_CACHE: process.env.SEDIMENT_CACHE,
    DUMMY_KEY: 'dummy',
    ANTHROPIC_API_KEY: 'dummy',
    ANTHROPIC_BASE_URL: api.url,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    GEMINI_API_KEY: 'dummy',
    GOOGLE_GEMINI_BASE_URL: api.url,
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    // OpenCode tries to install its plugin types before it loads a plugin.
    npm_config_offline: 'true',
  };
  const run = (command, args, options = {}) =>
    execa(command, args, {
      cwd: project,
      env,
      extendEnv: false,
      input: '',
      all: true,
      timeout: 100_000,
      ...options,
    });

  return {
    api,
    home,
    project,
    write,
    sediment: (args, options) => run(process.execPath, [MAIN, ...args], options),
    /** One session of one prompt, in which the model makes `calls` and then replies. Gives its last request. */
    async session(client, prompt, calls = [], flags = []) {
      const waiting = [...calls];
      api.script = () => (waiting.length > 0 ? { call: waiting.shift() } : { text: 'Noted.' });
      api.requests.length = 0;
      await run(CLIENTS[client].command, [...CLIENTS[client].args, prompt, ...flags]);
      return JSON.stringify(api.requests.at(-1));
    },
  };
}

export const toolCalls = (client, tool, input) => CLIENTS[client].calls(tool, input);
