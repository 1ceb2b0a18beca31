import { Option } from 'commander';
import { handleHookEvent } from '../../integrations/hooks/handle-event.js';
import { readHookEvent } from '../../integrations/hooks/hook-event.js';
import { messageOf, SedimentError } from '../../memory/errors.js';
import { hookFolder } from '../../store/hook-files.js';
import type { Cli, DefineCommand } from '../cli.js';
import { GROUPS } from '../command.js';
import type { LauncherMeta } from '../launcher.js';
import { toStoreOptions } from '../settings.js';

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
      await handle(cli, flags).catch((error) => cli.notify(`sediment hook: ${messageOf(error)}`));
      // Exit as soon as the output is flushed. That skips V8's teardown, and drops any work that timed out, whose
      // transaction rolls back.
      process.stdout.write('', () => process.stderr.write('', () => process.exit(0)));
    });
};

async function handle(cli: Cli, { client, vectors }: Flags): Promise<void> {
  if (process.stdin.isTTY)
    throw new SedimentError('invalid_input', 'It reads an event from stdin. See --help.');
  await handleHookEvent(await readHookEvent(process.stdin), {
    ...cli.settings,
    subject: cli.subject,
    client,
    vectors,
    store: toStoreOptions(cli.settings),
    workerArguments: [...process.argv.slice(1), '--worker'],
    onOutput(output, phase) {
      process.stdout.write(`${output}\n`);
      // A prompt with results has run every code path that later prompts need, so cache the compiled code now.
      if (phase === 'prompt') (import.meta as LauncherMeta).saveCodeCache?.();
    },
    onProblem: (problem) => cli.notify(`sediment hook: ${problem}`),
  });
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
