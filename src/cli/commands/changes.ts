import type { FeedPage } from '../../memory/records/feed.js';
import type { ChangesOptions } from '../../store/methods/reading.js';
import { integer } from '../arguments.js';
import type { DefineCommand } from '../cli.js';
import { examples, GROUPS } from '../help.js';
import { oneLine, style } from '../output/terminal.js';

export const define: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.read)
    .description('list what has happened to memories, oldest first')
    .option('--after <cursor>', 'where the previous page ended, or "now"')
    .option('--limit <n>', 'how many to show (default: 100)', integer)
    .option('--newest-first', 'read back from the end')
    .option('--all-subjects', 'across the whole store')
    .addHelpText('after', examples('sediment changes', 'sediment --json changes --all-subjects --after NDI'))
    .action(async ({ allSubjects, ...options }: ChangesOptions & { allSubjects?: boolean }) => {
      const page = await (allSubjects
        ? cli.withStore((store) => store.changes(options))
        : cli.withMemory((memory) => memory.changes(options)));
      cli.print(page, ({ items, nextCursor }: FeedPage) => [
        ...items.map(({ at, type, memoryId, candidateId, subject }) =>
          [style.dim(at), type.padEnd(10), memoryId ?? candidateId, allSubjects && oneLine(subject)]
            .filter(Boolean)
            .join('  '),
        ),
        style.dim(`Next: ${options.newestFirst ? '--newest-first ' : ''}--after ${nextCursor}`),
      ]);
    });
};
