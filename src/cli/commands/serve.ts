import { once } from 'node:events';
import { setFlagsFromString } from 'node:v8';
import { Option } from 'commander';
import { consolidateInBackground } from '../../consolidate/background.js';
import type { RunningServer } from '../../http/server.js';
import type { Log, ServerOptions } from '../../http/services.js';
import type { Webhook, WebhookOptions } from '../../http/webhook.js';
import type { StdioOptions } from '../../mcp/stdio.js';
import { messageOf, SedimentError } from '../../memory/errors.js';
import type { ConsolidationReport } from '../../memory/reports/status.js';
import { inertJson } from '../../memory/text/inert-text.js';
import type { Store } from '../../store/open-store.js';
import { type Cli, type DefineCommand, EXIT } from '../cli.js';
import { type Command, GROUPS, integer, list } from '../command.js';
import { isIncomplete } from '../consolidating.js';
import { renderConsolidation } from '../output/reports.js';
import { oneLine } from '../output/terminal.js';
import { toStoreOptions } from '../settings.js';

/**
 * Limits a long-running command's heap. Queued requests leave garbage in V8's old generation, which by default may grow
 * to four times the live data.
 */
function limitHeapGrowth(): void {
  setFlagsFromString('--heap-growing-percent=50');
}

/** The secret has no flag, because other users of the machine can see a command line. */
function withWebhookOption(command: Command): Command {
  return command.option('--webhook <url>', 'post the change feed there, signed with SEDIMENT_WEBHOOK_SECRET');
}

/** Starts the webhook, if the flag or the settings give its URL. */
async function startConfiguredWebhook(
  { settings }: Cli,
  store: Store,
  { url = settings.webhook, onFailure }: { url?: string } & Pick<WebhookOptions, 'onFailure'>,
): Promise<Webhook | undefined> {
  if (url === undefined) return undefined;
  const { startWebhook } = await import('../../http/webhook.js');
  const { internalsOf } = await import('../../store/open-store.js');
  return startWebhook(internalsOf(store).storage, { url, secret: settings.webhookSecret, onFailure });
}

function withPortOption(command: Command, byDefault: string): Command {
  return command.addOption(
    new Option('--port <n>', `the port to listen on (default: ${byDefault})`)
      .env('SEDIMENT_PORT')
      .argParser(integer),
  );
}

/** One line of JSON for each event, on stderr. */
const logToStderr: Log = (event) => {
  process.stderr.write(`${inertJson({ time: new Date(), ...event })}\n`);
};

/** Serves until Ctrl-C or SIGTERM, and then stops gracefully. */
function serveUntilStopped(
  cli: Cli,
  options: ServerOptions & { webhook?: string },
  { log, onListening }: { log: Log; onListening(server: RunningServer): Promise<void> },
): Promise<void> {
  limitHeapGrowth();
  const { signal } = cli.longRunning;
  return cli.withStore(
    async (store) => {
      const { startServer } = await import('../../http/server.js');
      // Start the webhook first, so that it misses none of the server's changes.
      const webhook = await startConfiguredWebhook(cli, store, {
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

const serve: DefineCommand = (command, cli) => {
  withWebhookOption(withPortOption(command, '7733; 0 takes any free one'))
    .helpGroup(GROUPS.connect)
    .description('serve the HTTP API, MCP and the web page')
    .addOption(
      new Option('--host <address>', 'the address; any but loopback needs keys (default: 127.0.0.1)').env(
        'SEDIMENT_HOST',
      ),
    )
    .option('--require-key', 'ask for a key on loopback too, as behind a proxy')
    .option('--allow-origin <origin>', 'let pages of this origin call the API (repeatable)', list)
    .option('--rate-limit <n>', 'requests a minute for each key, or 0 for no limit (default: 12000)', integer)
    .option('--max-body-mib <n>', 'the largest JSON body (default: 16)', integer)
    .option('--max-import-mib <n>', 'the largest file to import (default: 2048)', integer)
    .option('--concurrency <n>', 'requests that run at once (default: 32)', integer)
    .option('--queue <n>', 'requests that may wait; more get 503 (default: 512)', integer)
    .option('--no-consolidate', 'leave consolidation to workers')
    .addOption(
      new Option(
        '--upstream <url>',
        'offer this OpenAI-style API with memory; its key is SEDIMENT_UPSTREAM_KEY',
      ).env('SEDIMENT_UPSTREAM'),
    )
    .examples(
      'sediment serve --port 8080',
      'sediment serve --host 0.0.0.0',
      'sediment serve --upstream http://127.0.0.1:11434/v1',
    )
    .action((options: ServerOptions) =>
      // The key has no flag, because other users of the machine can see a command line.
      serveUntilStopped(
        cli,
        { ...options, upstreamKey: process.env.SEDIMENT_UPSTREAM_KEY?.trim() || undefined },
        {
          log: logToStderr,
          async onListening({ url, services }) {
            const { requireKey } = services.settings;
            cli.print({ url, requireKey }, () => [
              `Listening on ${url}`,
              requireKey ? 'Requests need a key.' : 'Programs on this machine need no key.',
              ...(options.upstream ? [`Chat with memory at ${url}/v1/subjects/{subject}/openai`] : []),
            ]);
          },
        },
      ),
    );
};

const ui: DefineCommand = (command, cli) => {
  withPortOption(command, 'any free one')
    .helpGroup(GROUPS.read)
    .description('see, question and correct the memories in a browser')
    .option('--no-open', 'only print the address')
    .examples('sediment ui', 'sediment --subject maya ui --port 8080')
    .action(({ port = 0, open }: { port?: number; open: boolean }) =>
      serveUntilStopped(
        cli,
        { port },
        {
          log(event) {
            if (event.event !== 'request' || event.status === 500) logToStderr(event);
          },
          async onListening(server) {
            const { subject } = cli.settings;
            const url = `${server.url}/${subject ? `#/${encodeURIComponent(subject)}` : ''}`;
            cli.print({ url }, () => `Sediment is at ${url} until you press Ctrl-C.`);
            if (open)
              await openBrowser(url).catch((error) => cli.notify(`No browser opened: ${messageOf(error)}`));
          },
        },
      ),
    );

  async function openBrowser(url: string): Promise<void> {
    const browser = await (await import('open')).default(url);
    browser.on('error', (error) => cli.notify(`No browser opened: ${error.message}`));
  }
};

const mcp: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.connect)
    .description('serve memory to an MCP client on stdin and stdout')
    .option(
      '--directory <path>',
      "take the scope from this folder's git repository (default: the current one)",
    )
    .option('--read-only', 'offer no tool that writes')
    .addOption(
      new Option('--writer <who>', 'a trusted agent may change what a person stated, without review')
        .choices(['agent', 'trusted_agent'])
        .default('agent'),
    )
    .option('--staging-tools', "let the client's model decide which candidates become memories")
    .option('--verbose', 'log each call on stderr')
    .examples('sediment mcp', 'sediment --subject maya --scope billing mcp --read-only')
    .action(async ({ verbose, ...flags }: Partial<StdioOptions> & { verbose?: boolean }) => {
      limitHeapGrowth();
      const { serveOverStdio } = await import('../../mcp/stdio.js');
      const { scope, alsoRead, speaker } = cli.settings;
      await serveOverStdio(toStoreOptions(cli.settings), {
        ...flags,
        subject: cli.subject,
        scope,
        alsoRead,
        speaker,
        ...cli.longRunning,
        log: verbose ? logToStderr : () => {},
        warn: (message) => cli.notify(message),
      });
    });
};

/** Less than the ten seconds that Docker gives a container to stop. */
const GRACE_MS = 8_000;

/** How long a repeated warning is suppressed. An outage gives the same error at every poll. */
const REPEAT_AFTER_MS = 60_000;

interface WorkerOptions {
  concurrency: number;
  untilIdle?: boolean;
  webhook?: string;
}

const worker: DefineCommand = (command, cli) => {
  withWebhookOption(command)
    .helpGroup(GROUPS.maintain)
    .description("consolidate every subject's new messages, until stopped")
    .option('--concurrency <n>', 'subjects to work on at once', integer, 2)
    .option('--until-idle', 'exit once nothing is due')
    .examples('sediment --db postgres://db.internal/memory worker', 'sediment worker --until-idle')
    .action(async ({ concurrency, untilIdle, webhook: url }: WorkerOptions) => {
      if (concurrency === 0) throw new SedimentError('invalid_input', '--concurrency: must be 1 or more.');
      const { internalsOf } = await import('../../store/open-store.js');
      limitHeapGrowth();
      const { signal } = cli.longRunning;
      const stopped = once(signal, 'abort');
      await cli.withStore(
        async (store) => {
          const host = internalsOf(store);
          const warn = throttledWarning(cli);
          const incomplete = (): void => {
            if (untilIdle) cli.exitCode = EXIT.incomplete;
          };
          const webhook = await startConfiguredWebhook(cli, store, {
            url,
            onFailure({ message }) {
              incomplete();
              warn(message);
            },
          });
          cli.notify(`Working on ${host.storage.dialect.location}.`);
          const background = consolidateInBackground(host, {
            concurrency,
            untilIdleForMs: untilIdle ? 0 : undefined,
            onTurn(subject, report) {
              report.notices.forEach(warn);
              if (isIncomplete(report)) incomplete();
              logTurn(cli, subject, report);
            },
            onError({ message }, subject) {
              incomplete();
              warn(subject === undefined ? message : `${subject}: ${message}`);
            },
          });
          await Promise.race([background.finished.then(() => webhook?.stop({ drain: true })), stopped]);
          await Promise.all([background.stop(GRACE_MS), webhook?.stop()]);
        },
        { create: true },
      );
    });
};

/** Logs one line for a subject's turn, or one object with `--json`. */
function logTurn(cli: Cli, subject: string, report: ConsolidationReport): void {
  const at = new Date().toISOString();
  // A later turn handles pending messages, so report them only while they wait for a fuller batch.
  const pending = report.waitMs ? report.pending : 0;
  const summary = renderConsolidation({ ...report, pending, reasons: [] }).join(' ');
  console.log(cli.json ? inertJson({ at, subject, ...report }) : `${at} ${oneLine(subject)}: ${summary}`);
}

function throttledWarning(cli: Cli): (message: string) => void {
  let last = { message: '', at: 0 };
  return (message) => {
    if (message === last.message && Date.now() - last.at < REPEAT_AFTER_MS) return;
    last = { message, at: Date.now() };
    cli.notify(message);
  };
}

export const commands = { serve, ui, mcp, worker };
