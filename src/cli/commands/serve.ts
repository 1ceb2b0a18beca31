import { Option } from 'commander';
import type { ServerOptions } from '../../http/services.js';
import { integer, list } from '../arguments.js';
import type { DefineCommand } from '../cli.js';
import { examples, GROUPS } from '../help.js';
import { logToStderr, serveUntilStopped, withPortOption } from '../serving.js';
import { withWebhookOption } from '../webhook.js';

export const define: DefineCommand = (command, cli) => {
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
    .addHelpText(
      'after',
      examples(
        'sediment serve --port 8080',
        'sediment serve --host 0.0.0.0',
        'sediment serve --upstream http://127.0.0.1:11434/v1',
      ),
    )
    .action((options: ServerOptions) =>
      // A flag would show the key to every user of the machine.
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
