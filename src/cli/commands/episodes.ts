import type { EpisodesOptions } from '../../store/methods/reading.js';
import { integer } from '../arguments.js';
import type { DefineCommand } from '../cli.js';
import { examples, GROUPS } from '../help.js';
import { episodeSource } from '../output/hits.js';
import { paragraphs, safe, style } from '../output/terminal.js';

export const define: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.read)
    .description('show one message in full, among the turns around it')
    .argument('<id>', "the message's id, as recall and show give it")
    .option('--around <n>', 'how many turns to add on each side (default: 0)', integer)
    .addHelpText('after', examples('sediment episodes e_0my2orddvdye7rby --around 2'))
    .action(async (id: string, options: EpisodesOptions) => {
      cli.print(await cli.withMemory((memory) => memory.episodes(id, options)), ({ items }) =>
        paragraphs(items.map((episode) => [style.dim(episodeSource(episode)), safe(episode.text)])),
      );
    });
};
