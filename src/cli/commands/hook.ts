import { spawn } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { Option } from 'commander';
import { Bookmarks, hookFolder, isBehind } from '../../integrations/hooks/bookmarks.js';
import { hookContext } from '../../integrations/hooks/hook-context.js';
import { HOOK_TIMEOUTS, type HookEvent, readHookEvent } from '../../integrations/hooks/hook-event.js';
import { impatiently } from '../../integrations/hooks/impatiently.js';
import { WorkerLock } from '../../integrations/hooks/worker-lock.js';
import { repositoryScope } from '../../integrations/repository-scope.js';
import { messageOf, SedimentError } from '../../memory/errors.js';
import type { Store } from '../../store/open-store.js';
import type { Cli, DefineCommand } from '../cli.js';
import { examples, GROUPS } from '../help.js';

/** Context that is given up on is lost, while the worker makes up for a capture. */
const PATIENCE_MS = { event: 3_000, context: 1_500, capture: 500 };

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

  /** A hook calls no language model, and downloads nothing. */
  async function withQuickStore<Result>(
    patienceMs: number,
    use: (store: Store) => Promise<Result>,
  ): Promise<Result> {
    await import('../../store/open-store.js');
    const bare = { model: undefined, card: undefined, decider: undefined, reranker: false, download: false };
    const options = vectors ? bare : { ...bare, embedder: false as const };
    return impatiently(vectors ? patienceMs * 4 : patienceMs, () => cli.withStore(use, options));
  }

  try {
    if (name === 'SessionStart' || name === 'UserPromptSubmit') {
      const additionalContext = await withQuickStore(PATIENCE_MS.context, (store) =>
        hookContext(store.subject(subject, { scope, speaker }), event),
      );
      if (additionalContext !== '')
        process.stdout.write(
          `${JSON.stringify({ hookSpecificOutput: { hookEventName: name, additionalContext } })}\n`,
        );
    } else if (bookmark && isBehind(bookmark)) {
      // The host may end a closing session's hooks at any moment.
      if (name === 'SessionEnd') startWorker(folder);
      const { capture } = await import('../../integrations/hooks/capture.js');
      await withQuickStore(PATIENCE_MS.capture, (store) => capture(store, bookmarks, bookmark));
    }
  } finally {
    if (name !== 'UserPromptSubmit') startWorker(folder);
  }
}

let hasStartedWorker = false;

/** Runs this same command again, with the same settings, detached from the host. */
function startWorker(folder: string): void {
  if (hasStartedWorker || new WorkerLock(folder).isHeld) return;
  hasStartedWorker = true;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const args = [...process.argv.slice(1), '--worker'];
  spawn(process.execPath, args, { detached: true, stdio: 'ignore', windowsHide: true })
    .on('error', (error) => process.stderr.write(`sediment hook: ${error.message}\n`))
    .unref();
}

async function work(cli: Cli): Promise<void> {
  const { runHookWorker } = await import('../../integrations/hooks/hook-worker.js');
  await runHookWorker(hookFolder(cli.settings.db), (use) => cli.withStore(use), cli.longRunning.signal);
}
