import type { SubjectsOptions } from '../../store/schemas.js';
import type { DefineCommand } from '../cli.js';
import { examples, GROUPS } from '../help.js';
import { morePages, oneLine } from '../output/terminal.js';
import { withPageOptions } from '../shared-options.js';

export const define: DefineCommand = (command, cli) => {
  withPageOptions(command)
    .helpGroup(GROUPS.maintain)
    .description('list the subjects in the store')
    .option('--prefix <text>', 'only those whose id begins so')
    .addHelpText('after', examples('sediment subjects --prefix acme:'))
    .action(async (options: SubjectsOptions) => {
      cli.print(await cli.withStore((store) => store.subjects(options)), ({ items, nextCursor }) => [
        ...items.map(({ id }) => oneLine(id)),
        ...morePages(nextCursor),
      ]);
    });
};
