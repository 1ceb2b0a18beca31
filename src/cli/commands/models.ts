import { Argument } from 'commander';
import { defaultModels, type Role } from '../../models/local/catalog.js';
import { modelCache } from '../../models/local/files/layout.js';
import type { ModelEntry } from '../../models/local/inventory.js';
import type { Cli, DefineCommand } from '../cli.js';
import { examples, GROUPS } from '../help.js';
import { details, oneLine, style, table } from '../output/terminal.js';
import { toStoreOptions } from '../settings.js';

export const define: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.models)
    .description('list the local models, or fetch them ahead of time')
    .addHelpText(
      'after',
      examples('sediment models', 'sediment models fetch', 'sediment models fetch reranker'),
    );
  command
    .command('list', { isDefault: true })
    .description('show the model in each role, and whether it is downloaded')
    .action(() => show(cli));
  command
    .command('fetch')
    .description('download the models in use, so that later commands work offline')
    .addArgument(new Argument('[roles...]', 'only these, in use or not').choices(Object.keys(defaultModels)))
    .action(async (roles: Role[]) => {
      const { listModels, prepareModel } = await import('../../models/local/inventory.js');
      for (const model of listModels(toStoreOptions(cli.settings))) {
        const wanted = roles.length > 0 ? roles.includes(model.role) : model.used;
        if (wanted && model.state !== 'remote') await prepareModel(model, cli.longRunning);
      }
      await show(cli);
    });
};

async function show(cli: Cli): Promise<void> {
  const { listModels } = await import('../../models/local/inventory.js');
  const result = { folder: modelCache(), models: listModels(toStoreOptions(cli.settings)) };
  cli.print(result, ({ folder, models }) =>
    table([
      ...models.map((model): [string, string] => [model.role, describe(model)]),
      ['folder', oneLine(folder)],
    ]),
  );
}

function describe({ name, used, state, bytes = 0 }: ModelEntry): string {
  const states = {
    ready: style.green(`ready, ${Math.round(bytes / 1e6)} MB`),
    missing: (used ? style.yellow : style.dim)('not fetched'),
    remote: 'remote',
  };
  return details(oneLine(name), states[state], !used && style.dim('off'));
}
