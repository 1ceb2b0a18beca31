import { once } from 'node:events';
import { type Command, Option } from 'commander';
import type { RunningServer } from '../http/server.js';
import type { Log, ServerOptions } from '../http/services.js';
import { inertJson } from '../memory/text/inert-text.js';
import { integer } from './arguments.js';
import type { Cli } from './cli.js';
import { limitHeapGrowth } from './limit-heap-growth.js';
import { startNamedWebhook } from './webhook.js';

export function withPortOption(command: Command, byDefault: string): Command {
  return command.addOption(
    new Option('--port <n>', `the port to listen on (default: ${byDefault})`)
      .env('SEDIMENT_PORT')
      .argParser(integer),
  );
}

/** One line of JSON for each event, on stderr. */
export const logToStderr: Log = (event) => {
  process.stderr.write(`${inertJson({ time: new Date(), ...event })}\n`);
};

/** Serves until Ctrl-C or SIGTERM, and then stops gracefully. */
export function serveUntilStopped(
  cli: Cli,
  options: ServerOptions & { webhook?: string },
  { log, onListening }: { log: Log; onListening(server: RunningServer): Promise<void> },
): Promise<void> {
  limitHeapGrowth();
  const { signal } = cli.longRunning;
  return cli.withStore(
    async (store) => {
      const { startServer } = await import('../http/server.js');
      // First, so that it misses none of the server's own changes.
      const webhook = await startNamedWebhook(cli, store, {
        url: options.webhook,
        onFailure: ({ code }, status) => log({ event: 'webhook_failure', code, status }),
      });
      let server: RunningServer | undefined;
      try {
        server = await startServer(store, { ...options, subject: cli.subject }, log);
        await onListening(server);
        if (!signal.aborted) await once(signal, 'abort');
      } finally {
        await Promise.all([server?.stop(), webhook?.stop()]);
      }
    },
    { create: true },
  );
}
