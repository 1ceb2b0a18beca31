import { GLOBAL_SCOPE } from '../../memory/vocabulary.js';
import type { PageOptions } from '../../store/methods/reading.js';
import type { DefineCommand } from '../cli.js';
import { examples, GROUPS } from '../help.js';
import { day } from '../output/memories.js';
import { details, morePages, oneLine, plural, style } from '../output/terminal.js';
import { withPageOptions } from '../shared-options.js';

export const define: DefineCommand = (command, cli) => {
  withPageOptions(command)
    .helpGroup(GROUPS.read)
    .description('list the documents that were imported with --document')
    .addHelpText('after', examples('sediment documents', 'sediment erase --document travel'))
    .action(async (options: PageOptions) => {
      cli.print(await cli.withMemory((memory) => memory.documents(options)), ({ items, nextCursor }) => {
        const lines = items.map(({ name, scope, sections, updatedAt }) => {
          const about = details(
            plural(sections, 'section'),
            day(updatedAt),
            scope !== GLOBAL_SCOPE && oneLine(scope),
          );
          return `${oneLine(name)}  ${style.dim(about)}`;
        });
        return lines.length > 0 ? [...lines, ...morePages(nextCursor)] : 'No documents.';
      });
    });
};
