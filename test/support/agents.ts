import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { onTestFinished, vi } from 'vitest';
import { hasWorker, lockWorker } from '../../src/integrations/hooks/hook-state.js';
import { MAIN } from './cli.js';

/** A folder that passes for a clone of the remote. */
export function fakeRepository(folder, remote) {
  mkdirSync(join(folder, '.git'), { recursive: true });
  writeFileSync(join(folder, '.git', 'config'), `[remote "origin"]\n\turl = ${remote}\n`);
  return folder;
}

async function connected(transport, options) {
  const client = new Client({ name: 'test', version: '1.0.0' }, options);
  await client.connect(transport);
  onTestFinished(() => client.close());
  // Listing the tools makes the client check each answer against its output schema.
  const { tools } = await client.listTools();
  const raw = (name, input = {}) => client.callTool({ name, arguments: input });
  const call = async (name, input) => {
    const { structuredContent, content } = await raw(name, input);
    return structuredContent ?? JSON.parse(content[0].text);
  };
  return { client, tools, raw, call };
}

export function mcpOverStdio({ env, folder }, args = [], { cwd = folder, ...options } = {}) {
  return connected(
    new StdioClientTransport({ command: process.execPath, args: [MAIN, 'mcp', ...args], env, cwd }),
    options,
  );
}

export function mcpOverHttp(url, { key, ...options } = {}) {
  const headers = key ? { Authorization: `Bearer ${key}` } : {};
  return connected(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }), options);
}

/** A Claude Code session: it writes a transcript, and sends the built command its events. */
export function claudeSession(cli, { id = 'session-1', cwd = cli.folder } = {}) {
  const transcript = join(cli.folder, `${id}.jsonl`);
  let lines = 0;
  const write = (line) => {
    lines += 1;
    const common = { sessionId: id, uuid: `${id}-${lines}`, timestamp: new Date().toISOString(), cwd };
    appendFileSync(transcript, `${JSON.stringify({ ...common, ...line })}\n`);
  };
  const send = (name, more = {}, options = {}) =>
    cli.run(['hook'], {
      ...options,
      input: JSON.stringify({
        hook_event_name: name,
        session_id: id,
        transcript_path: transcript,
        cwd,
        ...more,
      }),
    });
  return {
    transcript,
    write,
    send,
    say: (type, content) => write({ type, message: { role: type, content } }),
    async contextFor(name, more) {
      const { stdout } = await send(name, more);
      return stdout && JSON.parse(stdout).hookSpecificOutput.additionalContext;
    },
  };
}

export const eventually = (check) => vi.waitFor(check, { timeout: 90_000, interval: 100 });

/** Waits for a background worker to start and to exit. */
export async function workerDone({ env }) {
  const isRunning = () => hasWorker(`${env.SEDIMENT_DB}-hooks`);
  for (const wanted of [true, false]) await vi.waitUntil(() => isRunning() === wanted, { timeout: 90_000 });
}

/** Stands in for a running worker, so that hooks start none. Gives a function that ends it. */
export function withoutWorker({ env }) {
  mkdirSync(`${env.SEDIMENT_DB}-hooks`, { recursive: true });
  const unlock = lockWorker(`${env.SEDIMENT_DB}-hooks`);
  onTestFinished(() => void unlock());
  return unlock;
}
