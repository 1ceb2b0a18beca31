import { once } from 'node:events';
import { SedimentError } from '../../memory/errors.js';
import type { ConsolidationReport } from '../../memory/reports/status.js';
import { inertJson } from '../../memory/text/inert-text.js';
import { integer } from '../arguments.js';
import type { Cli, DefineCommand } from '../cli.js';
import { isIncomplete } from '../consolidating.js';
import { EXIT } from '../exit-codes.js';
import { examples, GROUPS } from '../help.js';
import { limitHeapGrowth } from '../limit-heap-growth.js';
import { renderConsolidation } from '../output/consolidation.js';
import { oneLine } from '../output/terminal.js';
import { startNamedWebhook, withWebhookOption } from '../webhook.js';

/** Less than the ten seconds that Docker gives a container to stop. */
const GRACE_MS = 8_000;

/** An outage gives the same error at every poll. */
const REPEAT_AFTER_MS = 60_000;

interface WorkerOptions {
  concurrency: number;
  untilIdle?: boolean;
  webhook?: string;
}

export const define: DefineCommand = (command, cli) => {
  withWebhookOption(command)
    .helpGroup(GROUPS.maintain)
    .description("consolidate every subject's new messages, until stopped")
    .option('--concurrency <n>', 'subjects to work on at once', integer, 2)
    .option('--until-idle', 'exit once nothing is due')
    .addHelpText(
      'after',
      examples('sediment --db postgres://db.internal/memory worker', 'sediment worker --until-idle'),
    )
    .action(async ({ concurrency, untilIdle, webhook: url }: WorkerOptions) => {
      if (concurrency === 0) throw new SedimentError('invalid_input', '--concurrency: must be 1 or more.');
      const { consolidateInBackground } = await import('../../consolidate/background/background.js');
      const { internalsOf } = await import('../../store/open-store.js');
      limitHeapGrowth();
      const { signal } = cli.longRunning;
      const stopped = once(signal, 'abort');
      await cli.withStore(
        async (store) => {
          const host = internalsOf(store);
          const warn = sparingly(cli);
          const incomplete = (): void => {
            if (untilIdle) cli.exitCode = EXIT.incomplete;
          };
          const webhook = await startNamedWebhook(cli, store, {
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

/** One line a turn, as a log needs. With `--json` it is an object. */
function logTurn(cli: Cli, subject: string, report: ConsolidationReport): void {
  const at = new Date().toISOString();
  // What is still pending is for a later turn, and is worth a word only while it waits for a fuller batch.
  const pending = report.waitMs ? report.pending : 0;
  const summary = renderConsolidation({ ...report, pending, reasons: [] }).join(' ');
  console.log(cli.json ? inertJson({ at, subject, ...report }) : `${at} ${oneLine(subject)}: ${summary}`);
}

function sparingly(cli: Cli): (message: string) => void {
  let last = { message: '', at: 0 };
  return (message) => {
    if (message === last.message && Date.now() - last.at < REPEAT_AFTER_MS) return;
    last = { message, at: Date.now() };
    cli.notify(message);
  };
}
