import { Option } from 'commander';
import { consolidateInBackground } from '../../consolidate/background/background.js';
import { repositoryScope } from '../../formats/repository.js';
import type { McpOptions } from '../../mcp/server.js';
import { messageOf, SedimentError } from '../../memory/errors.js';
import { clientProviderOf } from '../../models/language/providers/connect-client.js';
import type { Store } from '../../store/open-store.js';
import type { Cli, DefineCommand } from '../cli.js';
import { examples, GROUPS } from '../help.js';
import { limitHeapGrowth } from '../limit-heap-growth.js';
import { logToStderr } from '../serving.js';

interface Flags {
  directory?: string;
  readOnly?: boolean;
  writer: 'agent' | 'trusted_agent';
  stagingTools?: boolean;
  verbose?: boolean;
}

/** A client's own model spends the user's plan, so it isn't called for each turn that the hooks capture. */
const PLAN_POLL_MS = 3_600_000;

export const define: DefineCommand = (command, cli) => {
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
    .addHelpText('after', examples('sediment mcp', 'sediment --subject maya --scope billing mcp --read-only'))
    .action((flags: Flags) => {
      limitHeapGrowth();
      const leavesDeciding = flags.stagingTools && cli.settings.decider !== 'person';
      return cli.withStore((store) => serve(cli, store, flags), {
        create: true,
        ...(leavesDeciding && { decider: 'external' }),
      });
    });
};

async function serve(cli: Cli, store: Store, flags: Flags): Promise<void> {
  const [{ createMcpServer }, { serveOverStdio }, { internalsOf }] = await Promise.all([
    import('../../mcp/server.js'),
    import('../../mcp/stdio.js'),
    import('../../store/open-store.js'),
  ]);
  const { directory = process.cwd(), readOnly, stagingTools, writer, verbose } = flags;
  const { scope = repositoryScope(directory), alsoRead, speaker, language } = cli.settings;
  const memory = store.subject(cli.subject, { scope, alsoRead, speaker, writer, sharePersonal: true });
  const log = verbose ? logToStderr : () => {};
  const onError = (error: unknown): void => cli.notify(messageOf(error));
  const background = readOnly
    ? undefined
    : consolidateInBackground(internalsOf(store), {
        onError,
        pollMs: clientProviderOf(cli.settings.model) && PLAN_POLL_MS,
        onTurn: (_subject, { episodes, applied, held, paused }) => {
          log({ event: 'consolidated', episodes, applied, held });
          if (paused) cli.notify(paused.message);
        },
      });

  const around: McpOptions['around'] = async ({ name, writes }, run) => {
    const start = performance.now();
    let code: string | undefined;
    try {
      return await run();
    } catch (error) {
      code = error instanceof SedimentError ? error.code : 'internal';
      if (code === 'internal') onError(error);
      throw error;
    } finally {
      log({ event: 'call', name, code, ms: Math.round(performance.now() - start) });
      if (writes) background?.wake();
    }
  };
  log({ event: 'listening', scope });
  try {
    const createServer = () => createMcpServer({ memory, readOnly, stagingTools, language, around });
    await serveOverStdio(createServer, { signal: cli.longRunning.signal, onError });
  } finally {
    await background?.stop();
  }
}
