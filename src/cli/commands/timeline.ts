import type { TimelineEntry } from '../../memory/records/memory.js';
import type { TimelineOptions } from '../../store/methods/upkeep.js';
import { time } from '../arguments.js';
import type { DefineCommand } from '../cli.js';
import { examples, GROUPS } from '../help.js';
import { morePages, oneLine, style } from '../output/terminal.js';
import { withPageOptions } from '../shared-options.js';

export const define: DefineCommand = (command, cli) => {
  withPageOptions(command)
    .helpGroup(GROUPS.read)
    .description('list events and dated changes, the latest first')
    .option('--entity <name>', 'only those that mention this person, place or thing')
    .option('--after <time>', 'from this time on', time)
    .option('--before <time>', 'up to this time', time)
    .addHelpText(
      'after',
      `\nA "~" marks the day on which an undated event was told.\n${examples('sediment timeline --after 2026-01-01')}`,
    )
    .action(async (options: TimelineOptions) => {
      cli.print(await cli.withMemory((memory) => memory.timeline(options)), ({ items, nextCursor }) =>
        items.length > 0 ? [...items.map(renderEntry), ...morePages(nextCursor)] : 'No events.',
      );
    });
};

function renderEntry({ date, stated, memory: { id, claim, precision } }: TimelineEntry): string {
  const shown = (date ?? '').slice(0, precision === 'year' ? 4 : precision === 'month' ? 7 : 10);
  return `${style.cyan(`${stated ? ' ' : '~'}${shown}`.padEnd(11))}  ${oneLine(claim)} ${style.dim(id)}`;
}
