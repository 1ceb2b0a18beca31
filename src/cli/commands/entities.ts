import { Option } from 'commander';
import { entityTypes } from '../../memory/vocabulary.js';
import type { EntitiesOptions } from '../../store/methods/upkeep.js';
import type { DefineCommand } from '../cli.js';
import { examples, GROUPS } from '../help.js';
import { renderEntity } from '../output/entities.js';
import { morePages } from '../output/terminal.js';
import { withPageOptions } from '../shared-options.js';

export const define: DefineCommand = (command, cli) => {
  withPageOptions(command)
    .helpGroup(GROUPS.entities)
    .description('list the people, places and things that memories mention')
    .option('--search <text>', 'part of a name or an alias')
    .addOption(new Option('--type <type>', 'only of this type').choices(entityTypes))
    .addHelpText('after', examples('sediment entities --type person'))
    .action(async (options: EntitiesOptions) => {
      cli.print(await cli.withMemory((memory) => memory.entities(options)), ({ items, nextCursor }) =>
        items.length > 0 ? [...items.map(renderEntity), ...morePages(nextCursor)] : 'No entities.',
      );
    });
};
