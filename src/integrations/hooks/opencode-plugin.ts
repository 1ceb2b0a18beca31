import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { defaultDatabase } from '../../store/default-database.js';
import type { Launch } from '../install/client.js';

// OpenCode has no hooks, and loads this into its own process instead. It turns OpenCode's events into those of
// `sediment hook`, and imports nothing that its runtime may lack.

const TIMEOUT_MS = 15_000;

/** The tools that touch a file. */
const FILE_TOOLS = ['read', 'edit', 'write', 'apply_patch'];

type Lookup<Data> = (request: { path: { id: string } }) => Promise<{ data?: Data }>;

/** The parts of OpenCode's plugin API that are used here. */
interface Host {
  directory: string;
  client: { session: { get: Lookup<{ parentID?: string }>; messages: Lookup<unknown[]> } };
}

interface Prompt {
  message: { id: string };
  parts: { type: string; text?: string; synthetic?: boolean; [field: string]: unknown }[];
}

interface Plugin {
  'chat.message'(input: { sessionID: string }, output: Prompt): Promise<void>;
  'tool.execute.after'(
    input: { tool: string; sessionID: string; args: unknown },
    output: { output: string },
  ): Promise<void>;
  event(input: { event: { type: string; properties: { sessionID: string } } }): Promise<void>;
  dispose(): Promise<void>;
}

export function opencodePlugin(hook: Launch): (host: Host) => Promise<Plugin> {
  return async ({ directory: cwd, client }) => {
    /** The user's sessions in this process, and whether each was compacted since its last prompt. */
    const sessions = new Map<string, { isCompacted: boolean }>();
    const isHeadless = process.argv.slice(2).includes('run');
    let queue = Promise.resolve();

    const send = (name: string, id: string, more?: object): Promise<HookResult> =>
      runHook(hook, {
        hook_event_name: name,
        session_id: id,
        transcript_path: transcriptOf(id),
        cwd,
        ...more,
      });

    /** Runs work in sequence, since captures share a file. Errors are logged, and never thrown into OpenCode. */
    const enqueue = (work: () => Promise<void>): Promise<void> => {
      queue = queue.then(work).catch((error) => console.error(`sediment: ${error}`));
      return queue;
    };

    async function startOf(id: string): Promise<string | undefined> {
      const known = sessions.get(id);
      if (known) return known.isCompacted ? 'compact' : undefined;
      return (await client.session.messages({ path: { id } })).data?.length ? 'resume' : 'startup';
    }

    async function recall(id: string, { message, parts }: Prompt): Promise<void> {
      // A subagent's prompt is not the user's.
      if ((await client.session.get({ path: { id } })).data?.parentID) return;
      const source = await startOf(id);
      sessions.set(id, { isCompacted: false });
      const prompt = parts.flatMap(({ text, synthetic }) => (synthetic ? [] : (text ?? []))).join('\n');
      const results = [
        source ? await send('session.start', id, { source }) : undefined,
        await send('chat.message', id, { prompt }),
      ];
      for (const text of results.flatMap((result) => result?.context || [])) {
        // Parts are ordered by id, and these follow the user's. The model sees a synthetic one, and the user doesn't.
        const partId = `${parts.at(-1)?.id ?? `prt_${randomUUID()}`}s`;
        parts.push({ type: 'text', text, synthetic: true, id: partId, sessionID: id, messageID: message.id });
      }
    }

    /**
     * OpenCode keeps sessions in a database, so write a copy for the hook. If the hook times out, the copy stays for
     * the worker.
     */
    async function capture(id: string): Promise<void> {
      const { data: messages = [] } = await client.session.messages({ path: { id } });
      const path = transcriptOf(id);
      await mkdir(dirname(path), { recursive: true, mode: 0o700 });
      await writeFile(path, JSON.stringify({ isHeadless, messages }), { mode: 0o600 });
      if (!(await send('session.idle', id)).gaveUp) await rm(path);
    }

    return {
      'chat.message': ({ sessionID }, prompt) => enqueue(() => recall(sessionID, prompt)),
      async 'tool.execute.after'({ tool, sessionID, args }, result) {
        if (!sessions.has(sessionID) || !FILE_TOOLS.includes(tool)) return;
        await enqueue(async () => {
          const { context } = await send('tool.execute.after', sessionID, { tool_input: args });
          if (context) result.output += `\n\n${context}`;
        });
      },
      async event({ event: { type, properties } }) {
        const session = sessions.get(properties?.sessionID);
        if (session && type === 'session.compacted') session.isCompacted = true;
        if (session && type === 'session.idle') await enqueue(() => capture(properties.sessionID));
      },
      dispose: () =>
        enqueue(async () => {
          const last = [...sessions.keys()].at(-1);
          if (last) await send('session.end', last);
        }),
    };
  };
}

interface HookResult {
  context: string;
  gaveUp: boolean;
}

function runHook({ command, args }: Launch, event: object): Promise<HookResult> {
  return new Promise((resolve) => {
    const { stdin } = execFile(
      command,
      args,
      { timeout: TIMEOUT_MS, windowsHide: true },
      (error, stdout, stderr) =>
        resolve({
          context: error ? '' : stdout.trim(),
          gaveUp: error !== null || stderr.includes('sediment hook:'),
        }),
    );
    // A hook that ends before it has read its event is reported above.
    stdin?.on('error', () => {}).end(JSON.stringify(event));
  });
}

function transcriptOf(session: string): string {
  return join(dirname(defaultDatabase()), 'opencode', `${encodeURIComponent(session)}.json`);
}
