import { spawn } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { Option } from 'commander';
import { type Bookmark, Bookmarks, isBehind } from '../../integrations/hooks/bookmarks.js';
import { hookClient } from '../../integrations/hooks/hook-clients.js';
import { type HookEvent, readHookEvent } from '../../integrations/hooks/hook-event.js';
import { hookOutput, type Occasion } from '../../integrations/hooks/hook-output.js';
import { impatiently } from '../../integrations/hooks/impatiently.js';
import { locateSession } from '../../integrations/hooks/locate-session.js';
import { log } from '../../integrations/hooks/log.js';
import { Told } from '../../integrations/hooks/told.js';
import { hasWorker } from '../../integrations/hooks/worker-lock.js';
import { messageOf, SedimentError } from '../../memory/errors.js';
import { clientProviderOf } from '../../models/language/providers/connect-client.js';
import { hookFolder } from '../../store/hook-files.js';
import type { SessionReader } from '../../store/open-reader.js';
import type { Cli, DefineCommand } from '../cli.js';
import { GROUPS } from '../command.js';
import type { LauncherMeta } from '../launcher.js';
import { toStoreOptions } from '../settings.js';

/** Context that is given up on is lost, while the worker makes up for a capture. */
const PATIENCE_MS = { event: 3_000, context: 1_500, embedder: 6_000, capture: 500 };

interface Flags {
  client?: string;
  vectors?: boolean;
  worker?: boolean;
}

const hook: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.connect)
    .description("handle a coding agent's hook event from stdin; `install` sets this up")
    .option('--client <name>', 'whose event it is (default: claude-code)')
    .option('--vectors', 'search by meaning too, which makes each prompt wait for the embedder to load')
    .addOption(new Option('--worker').hideHelp())
    .addOption(new Option('--managed-by <name>').hideHelp())
    // Exit code 2, which a usage error has, would make the host block the prompt.
    .allowUnknownOption()
    .allowExcessArguments()
    .examples(`echo '{"hook_event_name": "SessionStart"}' | sediment hook`)
    .action(async (flags: Flags) => {
      if (flags.worker) return work(cli);
      try {
        if (process.stdin.isTTY)
          throw new SedimentError('invalid_input', 'It reads an event from stdin. See --help.');
        await handle(cli, await impatiently(PATIENCE_MS.event, () => readHookEvent(process.stdin)), flags);
      } catch (error) {
        cli.notify(`sediment hook: ${messageOf(error)}`);
        // What was given up on may still be waiting. A transaction that is cut short rolls back.
        process.stderr.write('', () => process.exit(0));
      }
    });
};

async function handle(cli: Cli, event: HookEvent, flags: Flags): Promise<void> {
  const client = hookClient(flags.client);
  const moment = client.events[event.hook_event_name]?.moment;
  if (!moment) return;
  const folder = hookFolder(cli.settings.db);
  const bookmarks = new Bookmarks(folder);
  const session = locateSession(event, bookmarks, {
    ...cli.settings,
    subject: cli.subject,
    client: flags.client,
  });
  const { bookmark } = session;

  // The host may end a closing session's hooks at any moment, so there the worker starts first.
  if (moment === 'end') startWorker(folder);
  try {
    if (moment === 'pause' || moment === 'end') await captureNow(cli, bookmarks, bookmark ? [bookmark] : []);
    else if (moment !== 'start') await giveContext(cli, { event, moment, session }, flags);
    else {
      // The last session may have been killed in mid-turn, and that turn is the one to hand off.
      const unread = bookmarks
        .behind()
        .filter(({ subject, scope }) => subject === cli.subject && scope === session.scope);
      await captureNow(cli, bookmarks, unread).finally(() =>
        giveContext(cli, { event, moment, session }, flags),
      );
    }
  } finally {
    // A client's own model spends the user's plan, so it reads a session once, when that is over.
    const readsEachTurn = !clientProviderOf(cli.settings.model);
    if (moment === 'start' || (moment === 'pause' && readsEachTurn)) startWorker(folder);
  }
}

async function giveContext(cli: Cli, occasion: Occasion, { client, vectors }: Flags): Promise<void> {
  const { subject, settings } = cli;
  const byMeaning = vectors && occasion.moment === 'prompt';
  const options = { ...toStoreOptions(settings), ...(!byMeaning && { embedder: false as const }) };
  const open = async (): Promise<SessionReader> =>
    (await import('../../store/open-reader.js')).openReader(options, {
      subject,
      scope: occasion.session.scope,
    });
  const output = await impatiently(byMeaning ? PATIENCE_MS.embedder : PATIENCE_MS.context, () =>
    hookOutput(
      hookClient(client),
      occasion,
      new Told(hookFolder(settings.db), subject, occasion.session.conversation),
      open,
    ),
  );
  if (output === undefined) return;
  process.stdout.write(`${output}\n`);
  // A prompt that found something has run all the code that the next one will wait for.
  if (occasion.moment === 'prompt') (import.meta as LauncherMeta).saveCodeCache?.();
}

/** Storing messages needs no model, so a model's bad settings can't stand in its way. */
async function captureNow(cli: Cli, bookmarks: Bookmarks, marked: Bookmark[]): Promise<void> {
  const unread = marked.filter(isBehind);
  if (unread.length === 0) return;
  const [{ capture }] = await Promise.all([
    import('../../integrations/hooks/capture.js'),
    import('../../store/open-store.js'),
  ]);
  const report = (problem: string): void => {
    cli.notify(`sediment hook: ${problem}`);
    log(hookFolder(cli.settings.db), problem);
  };
  const withoutModels = { model: undefined, card: undefined, decider: undefined, embedder: false } as const;
  await impatiently(PATIENCE_MS.capture, () =>
    cli.withStore(
      async (store) => {
        for (const bookmark of unread) await capture(store, bookmarks, bookmark, report);
      },
      { ...withoutModels, create: true },
    ),
  );
}

/** Runs this same command again, with the same settings, detached from the host. */
function startWorker(folder: string): void {
  if (hasWorker(folder)) return;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const args = [...process.argv.slice(1), '--worker'];
  spawn(process.execPath, args, { detached: true, stdio: 'ignore', windowsHide: true })
    .on('error', (error) => process.stderr.write(`sediment hook: ${error.message}\n`))
    .unref();
}

async function work(cli: Cli): Promise<void> {
  const { runHookWorker } = await import('../../integrations/hooks/hook-worker.js');
  await runHookWorker(
    hookFolder(cli.settings.db),
    (use) => cli.withStore(use, { create: true }),
    cli.longRunning.signal,
  );
}

export const commands = { hook };
