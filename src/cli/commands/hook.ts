import { spawn } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { Option } from 'commander';
import { type Bookmark, Bookmarks, hookFolder, isBehind } from '../../integrations/hooks/bookmarks.js';
import { hookContext } from '../../integrations/hooks/hook-context.js';
import { HOOK_TIMEOUTS, type HookEvent, readHookEvent } from '../../integrations/hooks/hook-event.js';
import { impatiently } from '../../integrations/hooks/impatiently.js';
import { hasWorker } from '../../integrations/hooks/worker-lock.js';
import { repositoryScope } from '../../integrations/repository-scope.js';
import { messageOf, SedimentError } from '../../memory/errors.js';
import { inertJson } from '../../memory/text/inert-text.js';
import type { Cli, DefineCommand } from '../cli.js';
import { examples, GROUPS } from '../help.js';
import { toStoreOptions } from '../settings.js';

/** Context that is given up on is lost, while the worker makes up for a capture. */
const PATIENCE_MS = { event: 3_000, context: 1_500, embedder: 6_000, capture: 500 };

interface Flags {
  vectors?: boolean;
  worker?: boolean;
}

export const define: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.connect)
    .description('handle a Claude Code hook event from stdin; `install` sets this up')
    .option('--vectors', 'search by meaning too, which makes each prompt wait for the embedder to load')
    .addOption(new Option('--worker').hideHelp())
    .addOption(new Option('--managed-by <name>').hideHelp())
    // Exit code 2, which a usage error has, would make the host block the prompt.
    .allowUnknownOption()
    .allowExcessArguments()
    .addHelpText('after', examples(`echo '{"hook_event_name": "SessionStart"}' | sediment hook`))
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

async function handle(cli: Cli, event: HookEvent, { vectors }: Flags): Promise<void> {
  const { hook_event_name: name, transcript_path: transcript, session_id: session } = event;
  if (!Object.hasOwn(HOOK_TIMEOUTS, name)) return;
  const cwd = event.cwd ?? process.cwd();
  const { db, speaker, scope = repositoryScope(cwd) } = cli.settings;
  const { subject } = cli;
  const folder = hookFolder(db);
  const bookmarks = new Bookmarks(folder);
  const bookmark =
    transcript &&
    bookmarks.mark({
      transcript: resolve(cwd, transcript),
      session: session ?? undefined,
      subject,
      scope,
      speaker,
    });

  // The host may end a closing session's hooks at any moment, so there the worker starts first.
  if (name === 'SessionEnd') startWorker(folder);
  try {
    if (name === 'SessionStart' || name === 'UserPromptSubmit')
      await giveContext(cli, event, { scope, vectors });
    else if (bookmark && isBehind(bookmark)) await captureNow(cli, bookmarks, bookmark);
  } finally {
    if (name !== 'UserPromptSubmit' && name !== 'SessionEnd') startWorker(folder);
  }
}

async function giveContext(
  cli: Cli,
  event: HookEvent,
  { scope, vectors }: { scope?: string; vectors?: boolean },
): Promise<void> {
  const { openReader } = await import('../../store/open-reader.js');
  const options = { ...toStoreOptions(cli.settings), ...(!vectors && { embedder: false as const }) };
  const additionalContext = await impatiently(
    vectors ? PATIENCE_MS.embedder : PATIENCE_MS.context,
    async () => {
      const reader = await openReader(options, { subject: cli.subject, scope });
      return hookContext(reader, event).finally(reader.close);
    },
  );
  const hookSpecificOutput = { hookEventName: event.hook_event_name, additionalContext };
  if (additionalContext !== '') process.stdout.write(`${inertJson({ hookSpecificOutput })}\n`);
}

/** Storing messages needs no model, so a model's bad settings can't stand in its way. */
async function captureNow(cli: Cli, bookmarks: Bookmarks, bookmark: Bookmark): Promise<void> {
  const [{ capture }] = await Promise.all([
    import('../../integrations/hooks/capture.js'),
    import('../../store/open-store.js'),
  ]);
  const withoutModels = { model: undefined, card: undefined, decider: undefined, embedder: false } as const;
  await impatiently(PATIENCE_MS.capture, () =>
    cli.withStore((store) => capture(store, bookmarks, bookmark), { ...withoutModels, create: true }),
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
