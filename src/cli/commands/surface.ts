import type { Surface } from '../../memory/records/surface.js';
import { GLOBAL_SCOPE } from '../../memory/vocabulary.js';
import type { DefineCommand } from '../cli.js';
import { examples, GROUPS } from '../help.js';
import { oneLine, safe } from '../output/terminal.js';

export const define: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.read)
    .description('print what an agent is told unprompted')
    .addHelpText('after', examples('sediment surface', 'sediment --scope billing --json surface'))
    .action(async () => {
      const { surface, scopes } = await cli.withMemory(async (memory) => ({
        surface: await memory.surface(),
        scopes: cli.settings.scope === undefined ? (await memory.status()).scopes : [],
      }));
      cli.print(surface, ({ text }) => safe(text) || 'There is nothing to tell yet.');
      if (surface.text !== '') cli.notify(...noticesOn(surface));
      const others = scopes.filter((scope) => scope !== GLOBAL_SCOPE);
      if (others.length > 0)
        cli.notify(
          `This is the global surface. Give --scope for that of ${oneLine(others.join(', '), 200)}.`,
        );
    });
};

function noticesOn({ state, failure }: Surface): string[] {
  if (state === 'ready') return [];
  const remedy =
    state === 'failed'
      ? `${failure} Run \`sediment consolidate --retry\`.`
      : 'Run `sediment consolidate` to build it.';
  return [`The surface is ${state}, so these are current claims as they stand. ${remedy}`];
}
