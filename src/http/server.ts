import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener, RequestError } from '@hono/node-server';
import { type Background, consolidateInBackground } from '../consolidate/background.js';
import { listKeys } from '../ledger/access.js';
import { messageOf, SedimentError } from '../memory/errors.js';
import { parseInput } from '../memory/parse-input.js';
import { watchModelCalls } from '../models/usage-meter.js';
import { internalsOf, type Store } from '../store/open-store.js';
import { createApp } from './app.js';
import { describeForLog, failureResponse } from './failure.js';
import { isLoopback } from './guards.js';
import {
  createServices,
  type Log,
  type ServerOptions,
  type ServerSettings,
  type Services,
  serverOptionsSchema,
} from './services.js';

/** Longer than load balancers keep an idle connection, so that they never send on one that we are closing. */
const KEEP_ALIVE_MS = 65_000;
/** Room for a large import on a slow line. */
const UPLOAD_MS = 60 * 60_000;

/** How many connections may wait to be accepted. The kernel drops any more, without a response. */
const BACKLOG = 4_096;

/** Node's 16 KiB is too little for a `where` filter in a query string, where a character can take nine bytes. */
const HEADER_BYTES = 128 * 1_024;

export interface RunningServer {
  url: string;
  services: Services;
  /** Stops accepting requests, waits for the running ones, and releases its leases. The store stays open. */
  stop(): Promise<void>;
}

export async function startServer(
  store: Store,
  options: ServerOptions = {},
  log: Log = () => {},
): Promise<RunningServer> {
  const settings = parseInput(serverOptionsSchema, options, 'options');
  settings.requireKey ||= !isLoopback(settings.host);
  if (settings.requireKey) await requireSomeKey(store, settings);

  const services = createServices(store, settings, log);
  const listener = getRequestListener(createApp(services).fetch, {
    errorHandler: (error) =>
      failureResponse(
        error instanceof RequestError ? new SedimentError('invalid_input', error.message) : error,
      ),
  });
  const server = createServer(
    { keepAliveTimeout: KEEP_ALIVE_MS, requestTimeout: UPLOAD_MS, maxHeaderSize: HEADER_BYTES },
    listener,
  );
  const url = await listen(server, settings);
  const stopCounting = watchModelCalls((call) => services.metrics.countModelCall(call));
  const background = settings.consolidate ? startBackground(services) : undefined;
  services.onWrite = () => background?.wake();

  let stopping: Promise<unknown> | undefined;
  return {
    url,
    services,
    async stop() {
      stopping ??= Promise.all([drain(server, settings.graceMs), background?.stop()]);
      await stopping.finally(stopCounting);
    },
  };
}

async function requireSomeKey(store: Store, { host }: ServerSettings): Promise<void> {
  if ((await listKeys(internalsOf(store))).some(({ revokedAt }) => revokedAt === null)) return;
  throw new SedimentError(
    'invalid_input',
    `Serving on ${host} like this needs a key, and the store has none. Make one with: sediment keys create --all`,
  );
}

async function listen(server: Server, { host, port }: ServerSettings): Promise<string> {
  try {
    await once(server.listen(port, host.replace(/^\[|\]$/g, ''), BACKLOG), 'listening');
  } catch (cause) {
    const taken = (cause as NodeJS.ErrnoException).code === 'EADDRINUSE';
    const reason = taken ? 'it is in use. Choose another with --port.' : messageOf(cause);
    throw new SedimentError('unavailable', `Can't listen on ${host} port ${port}: ${reason}`, { cause });
  }
  const { address, family, port: bound } = server.address() as AddressInfo;
  return `http://${family === 'IPv6' ? `[${address}]` : address}:${bound}`;
}

function startBackground({ store, metrics, log }: Services): Background {
  const digest = (subject?: string) =>
    subject && createHash('sha256').update(subject).digest('hex').slice(0, 12);
  return consolidateInBackground(internalsOf(store), {
    onTurn(subject, report) {
      metrics.countTurn(report);
      if (report.paused) log({ event: 'paused', subject: digest(subject), code: report.paused.code });
    },
    onError(error, subject) {
      metrics.failures.inc({ code: error.code });
      log({ event: 'failure', subject: digest(subject), ...describeForLog(error) });
    },
  });
}

async function drain(server: Server, graceMs: number): Promise<void> {
  // A connection that is busy now would otherwise be kept alive after its reply.
  const sweep = setInterval(() => server.closeIdleConnections(), 25);
  const deadline = setTimeout(() => server.closeAllConnections(), graceMs);
  await once(server.close(), 'close');
  clearInterval(sweep);
  clearTimeout(deadline);
}
