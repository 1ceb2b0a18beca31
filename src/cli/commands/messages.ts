import type { MessagesOptions } from '../../store/methods/reading.js';
import type { DefineCommand } from '../cli.js';
import { examples, GROUPS } from '../help.js';
import { episodeSource } from '../output/hits.js';
import { morePages, paragraphs, safe, style } from '../output/terminal.js';
import { withMessageFilters, withPageOptions } from '../shared-options.js';

export const define: DefineCommand = (command, cli) => {
  withPageOptions(withMessageFilters(command))
    .helpGroup(GROUPS.read)
    .description('list stored messages, conversation by conversation')
    .addHelpText(
      'after',
      examples('sediment messages --conversation chat-1', "sediment messages --where 'priority>=2'"),
    )
    .action(async (options: MessagesOptions) => {
      cli.print(await cli.withMemory((memory) => memory.messages(options)), ({ items, nextCursor }) =>
        items.length === 0
          ? 'No messages.'
          : [
              ...paragraphs(items.map((episode) => [style.dim(episodeSource(episode)), safe(episode.text)])),
              ...morePages(nextCursor),
            ],
      );
    });
};
