import { spawn } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { Option } from 'commander';
import { type Bookmark, Bookmarks, isBehind } from '../../integrations/hooks/bookmarks.js';
import { hookClient } from '../../integrations/hooks/hook-clients.js';
import { type HookEvent, readHookEvent } from '../../integrations/hooks/hook-event.js';
import { type ContextRequest, hookOutput } from '../../integrations/hooks/hook-output.js';
import { withIdleTimeout } from '../../integrations/hooks/idle-timeout.js';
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

/** How long each step may wait. Capture waits the least, because the worker retries it and nothing retries context. */
const TIMEOUT_MS = { event: 3_000, context: 1_500, embedder: 6_000, capture: 500 };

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
        await handle(cli, await withIdleTimeout(TIMEOUT_MS.event, () => readHookEvent(process.stdin)), flags);
      } catch (error) {
        cli.notify(`sediment hook: ${messageOf(error)}`);
        // Exit now, since work that timed out may still be pending. An unfinished transaction rolls back.
        process.stderr.write('', () => process.exit(0));
      }
    });
};

async function handle(cli: Cli, event: HookEvent, flags: Flags): Promise<void> {
  const client = hookClient(flags.client);
  const phase = client.events[event.hook_event_name]?.phase;
  if (!phase) return;
  const folder = hookFolder(cli.settings.db);
  const bookmarks = new Bookmarks(folder);
  const session = locateSession(event, bookmarks, {
    ...cli.settings,
    subject: cli.subject,
    client: flags.client,
  });
  const { bookmark } = session;

  // The client may kill a closing session's hooks at any time, so start the worker first.
  if (phase === 'end') startWorker(folder);
  try {
    if (phase === 'pause' || phase === 'end') await captureNow(cli, bookmarks, bookmark ? [bookmark] : []);
    else if (phase !== 'start') await giveContext(cli, { event, phase, session }, flags);
    else {
      // Capture first: the last session may have been killed in mid-turn, and the hand-off needs that turn.
      const unread = bookmarks
        .behind()
        .filter(({ subject, scope }) => subject === cli.subject && scope === session.scope);
      await captureNow(cli, bookmarks, unread).finally(() =>
        giveContext(cli, { event, phase, session }, flags),
      );
    }
  } finally {
    // Calls to the client's own model count against the user's plan, so consolidate only when the session ends.
    const readsEachTurn = !clientProviderOf(cli.settings.model);
    if (phase === 'start' || (phase === 'pause' && readsEachTurn)) startWorker(folder);
  }
}

async function giveContext(cli: Cli, request: ContextRequest, { client, vectors }: Flags): Promise<void> {
  const { subject, settings } = cli;
  const byMeaning = vectors && request.phase === 'prompt';
  const options = { ...toStoreOptions(settings), ...(!byMeaning && { embedder: false as const }) };
  const open = async (): Promise<SessionReader> =>
    (await import('../../store/open-reader.js')).openReader(options, {
      subject,
      scope: request.session.scope,
    });
  const output = await withIdleTimeout(byMeaning ? TIMEOUT_MS.embedder : TIMEOUT_MS.context, () =>
    hookOutput(
      hookClient(client),
      request,
      new Told(hookFolder(settings.db), subject, request.session.conversation),
      open,
    ),
  );
  if (output === undefined) return;
  process.stdout.write(`${output}\n`);
  // A prompt with results has run every code path that later prompts need, so cache the compiled code now.
  if (request.phase === 'prompt') (import.meta as LauncherMeta).saveCodeCache?.();
}

/** Stores new messages. It opens the store without models, so that bad model settings can't stop it. */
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
  await withIdleTimeout(TIMEOUT_MS.capture, () =>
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
