import { PassThrough, Writable } from 'node:stream';
import type { JSONRPCMessage, McpServer } from '@modelcontextprotocol/server';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';

/** How long requests that were sent before the client hung up may still take. */
const GRACE_MS = 30_000;

/** Serves on stdin and stdout until the client hangs up or the signal aborts. */
export async function serveOverStdio(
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
