import { Argument } from 'commander';
import { inertJson } from '../../memory/text/inert-text.js';
import { defaultModels, type ModelRole, modelCache } from '../../models/local/catalog.js';
import type { ModelEntry } from '../../models/local/inventory.js';
import type { Usage } from '../../models/usage.js';
import { type OperationName, operationNames } from '../../operations/open-operations.js';
import type { ApplyExtractionOptions, UsageOptions } from '../../store/methods/transfer.js';
import { type Cli, type DefineCommand, textFrom } from '../cli.js';
import { GROUPS, integer, list } from '../command.js';
import { reportProblems } from '../consolidating.js';
import { renderConsolidation } from '../output/reports.js';
import { details, oneLine, plural, safe, style, table } from '../output/terminal.js';
import { toStoreOptions } from '../settings.js';

const models: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.models)
    .description('list the local models, or fetch them ahead of time')
    .examples('sediment models', 'sediment models fetch', 'sediment models fetch reranker');
  command
    .command('list', { isDefault: true })
    .description('show the model in each role, and whether it is downloaded')
    .action(() => showModels(cli));
  command
    .command('fetch')
    .description('download the models in use, so that later commands work offline')
    .addArgument(new Argument('[roles...]', 'only these, in use or not').choices(Object.keys(defaultModels)))
    .action(async (roles: ModelRole[]) => {
      const { listModels, prepareModel } = await import('../../models/local/inventory.js');
      for (const model of listModels(toStoreOptions(cli.settings))) {
        const wanted = roles.length > 0 ? roles.includes(model.role) : model.used;
        if (wanted && model.state !== 'remote') await prepareModel(model, cli.longRunning);
      }
      await showModels(cli);
    });
};

async function showModels(cli: Cli): Promise<void> {
  const { listModels } = await import('../../models/local/inventory.js');
  const result = { folder: modelCache(), models: listModels(toStoreOptions(cli.settings)) };
  cli.print(result, ({ folder, models }) =>
    table([
      ...models.map((model): [string, string] => [model.role, describeModel(model)]),
      ['folder', oneLine(folder)],
    ]),
  );
}

function describeModel({ name, used, state, bytes = 0 }: ModelEntry): string {
  const states = {
    ready: style.green(`ready, ${Math.round(bytes / 1e6)} MB`),
    missing: (used ? style.yellow : style.dim)('not fetched'),
    remote: 'remote',
  };
  return details(oneLine(name), states[state], !used && style.dim('off'));
}

const usage: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.models)
    .description("count the subject's language-model calls and tokens")
    .option('--days <n>', 'how many days, today included (default: 30)', integer)
    .examples('sediment usage --days 1')
    .action((options: UsageOptions) => cli.printResult((memory) => memory.usage(options), renderUsage));
};

function renderUsage({ since, total, items }: Usage): string[] {
  if (items.length === 0) return [`No language model was called since ${since}.`];
  return table([
    ...items.map((item): [string, string] => [
      oneLine(`${item.day} ${item.model} ${item.purpose}`),
      counts(item),
    ]),
    [`Since ${since}`, counts(total)],
  ]);
}

function counts({ calls, failures, inputTokens, outputTokens }: Usage['total']): string {
  return details(
    plural(calls, 'call'),
    failures > 0 && `${failures} failed`,
    `${plural(inputTokens, 'token')} in`,
    `${outputTokens.toLocaleString('en')} out`,
  );
}

const op: DefineCommand = (command, cli) => {
  const name = new Argument('<name>', 'in capitals or not').choices(operationNames);
  const checked = name.parseArg as (value: string, previous: unknown) => string;
  command
    .helpGroup(GROUPS.models)
    .description('run one of the nine operations on a text, and print its JSON; no store is touched')
    .addArgument(name.argParser((value) => checked(value.toLowerCase(), undefined)))
    .argument('[text...]', 'the input in its text form (default: stdin)')
    .examples(
      'sediment op classify "Lena is allergic to sesame."',
      `printf 'Memory A [f1]: Lena lives in Graz.\\nMemory B [f2]: Lena moved to Linz.' | sediment op reconcile`,
    )
    .action(async (operation: OperationName, words: string[]) => {
      const input = await textFrom(words);
      const { openOperations } = await import('../../operations/open-operations.js');
      const { signal, onProgress } = cli.longRunning;
      const operations = await openOperations({ ...toStoreOptions(cli.settings), onProgress });
      try {
        const { notices = [], ...output }: { notices?: string[] } & object = await operations[operation](
          input,
          { signal },
        );
        cli.notify(...notices);
        cli.print(output, () => inertJson(output, 2));
      } finally {
        await operations.close();
      }
    });
};

const extractionPrompt: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.models)
    .description('print the prompt for unread messages, to run on a model yourself')
    .examples('sediment extraction-prompt > prompt.txt')
    .action(async () => {
      const prompt = await cli.withMemory((memory) => memory.extractionPrompt());
      cli.notify(
        prompt
          ? `Pipe the reply into: sediment apply-extraction --episode-ids ${prompt.episodeIds.join(',')}`
          : 'No message is waiting. Add or import with --no-consolidate to leave them unread.',
      );
      cli.print(prompt, () => (prompt ? safe(`${prompt.system}\n\n${prompt.user}`) : ''));
    });
};

const applyExtraction: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.models)
    .description('check and decide a reply to extraction-prompt, from stdin')
    .option(
      '--episode-ids <ids>',
      'the messages that were read (default: those behind its accepted items)',
      list,
    )
    .examples('sediment extraction-prompt > prompt.txt', 'sediment apply-extraction < reply.json')
    .action(async (options: ApplyExtractionOptions) => {
      const reply = await textFrom([]);
      const report = await cli.withMemory((memory) =>
        memory.applyExtraction(reply, { ...options, ...cli.longRunning }),
      );
      reportProblems(cli, report);
      cli.print(report, renderConsolidation);
      if (report.pending > 0) cli.notify('"sediment extraction-prompt" gives the next batch.');
    });
};

export const commands = {
  models,
  usage,
  op,
  'extraction-prompt': extractionPrompt,
  'apply-extraction': applyExtraction,
};
