import { PassThrough, Writable } from 'node:stream';
import type { JSONRPCMessage, McpServer } from '@modelcontextprotocol/server';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import { consolidateInBackground } from '../consolidate/background.js';
import { repositoryScope } from '../formats/repository.js';
import { codeOf, messageOf } from '../memory/errors.js';
import type { LongRunning } from '../memory/reports/progress.js';
import { clientProviderOf } from '../models/language/providers/connect-client.js';
import { internalsOf, openStore, type Store } from '../store/open-store.js';
import type { SubjectOptions } from '../store/schemas.js';
import type { StoreOptions } from '../store/store-options.js';
import { createMcpServer, type McpOptions } from './server.js';

/** How long requests that were sent before the client hung up may still take. */
const GRACE_MS = 30_000;

/** The polling interval with a client's own model, whose calls count against the user's plan. */
const PLAN_POLL_MS = 3_600_000;

export interface StdioOptions
  extends Omit<SubjectOptions, 'sharePersonal'>,
    Pick<McpOptions, 'readOnly' | 'stagingTools'>,
    Required<LongRunning> {
  subject: string;
  /** If there is no `scope`, this folder's git repository gives it. */
  directory?: string;
  log(event: { event: string } & Record<string, unknown>): void;
  warn(message: string): void;
}

/** Serves one subject's memory on stdin and stdout, and consolidates in the background. */
export async function serveOverStdio(storeOptions: StoreOptions, options: StdioOptions): Promise<void> {
  // With the staging tools, the client's model decides the candidates, unless they are reserved for a person.
  const decider =
    options.stagingTools && storeOptions.decider !== 'person' ? 'external' : storeOptions.decider;
  const store = await openStore({ ...storeOptions, decider, onProgress: options.onProgress });
  await serveStore(store, storeOptions, options).finally(store.close);
}

async function serveStore(
  store: Store,
  { model, language }: StoreOptions,
  options: StdioOptions,
): Promise<void> {
  const {
    directory = process.cwd(),
    scope = repositoryScope(directory),
    alsoRead,
    speaker,
    writer,
  } = options;
  const { readOnly, stagingTools, signal, log, warn } = options;
  const memory = store.subject(options.subject, { scope, alsoRead, speaker, writer, sharePersonal: true });
  const onError = (error: unknown): void => warn(messageOf(error));
  const background = readOnly
    ? undefined
    : consolidateInBackground(internalsOf(store), {
        onError,
        pollMs: clientProviderOf(model) && PLAN_POLL_MS,
        onTurn: (_subject, { episodes, applied, held, paused }) => {
          log({ event: 'consolidated', episodes, applied, held });
          if (paused) warn(paused.message);
        },
      });

  const around: McpOptions['around'] = async ({ name, writes }, run) => {
    const start = performance.now();
    let code: string | undefined;
    try {
      return await run();
    } catch (error) {
      code = codeOf(error);
      if (code === 'internal') onError(error);
      throw error;
    } finally {
      log({ event: 'call', name, code, ms: Math.round(performance.now() - start) });
      if (writes) background?.wake();
    }
  };
  log({ event: 'listening', scope });
  const createServer = () => createMcpServer({ memory, readOnly, stagingTools, language, around });
  await listen(createServer, { signal, onError }).finally(() => background?.stop());
}

/** Answers requests until the client hangs up or the signal aborts. */
async function listen(
  createServer: () => McpServer,
  { signal, onError }: { signal: AbortSignal; onError(error: Error): void },
): Promise<void> {
  // The SDK drops pending requests when its input ends, so hide the end from it until they are answered.
  const input = process.stdin.pipe(new PassThrough(), { end: false });
  const transport = new StdioServerTransport(input, takeStdout());
  const handle = serveStdio(createServer, { transport, onerror: onError });

  await new Promise<void>((finish) => {
    const unanswered = new Set<unknown>();
    const { onmessage, onclose } = transport;
    const send = transport.send.bind(transport);
    const finishIfDone = (): void => {
      if (process.stdin.readableEnded && unanswered.size === 0) finish();
    };
    transport.onmessage = (message) => {
      if ('method' in message && message.method === 'notifications/cancelled')
        unanswered.delete(message.params?.requestId);
      else if (awaitsAnswer(message)) unanswered.add(message.id);
      onmessage?.(message);
    };
    transport.send = async (message) => {
      await send(message);
      if (!('method' in message)) unanswered.delete(message.id);
      finishIfDone();
    };
    transport.onclose = () => {
      onclose?.();
      finish();
    };
    process.stdin.once('end', () => {
      setImmediate(finishIfDone);
      setTimeout(finish, GRACE_MS).unref();
    });
    if (signal.aborted) finish();
    signal.addEventListener('abort', () => finish());
  });
  await handle.close();
  process.stdin.destroy();
}

function awaitsAnswer(message: JSONRPCMessage): message is JSONRPCMessage & { id: unknown } {
  return 'method' in message && 'id' in message && message.method !== 'subscriptions/listen';
}

/** Reserves stdout for the protocol, which one stray line would break. Anything else that is printed goes to stderr. */
function takeStdout(): Writable {
  const write = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr);
  return new Writable({ write: (chunk, _encoding, done) => void write(chunk, done) });
}
