import type { CodingSession } from '../../memory/records/episode.js';
import type { SessionsOptions } from '../../store/methods/reading.js';
import { integer } from '../arguments.js';
import type { DefineCommand } from '../cli.js';
import { examples, GROUPS } from '../help.js';
import { day } from '../output/memories.js';
import { details, oneLine, plural, style } from '../output/terminal.js';

export const define: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.read)
    .description("list coding agents' recent sessions, and what each left undone")
    .option('--limit <n>', 'how many to show (default: 20)', integer)
    .addHelpText('after', examples('sediment sessions', 'sediment --scope ferry --json sessions --limit 1'))
    .action(async (options: SessionsOptions) => {
      cli.print(await cli.withMemory((memory) => memory.sessions(options)), ({ items }) =>
        items.length > 0 ? items.flatMap(renderSession) : 'No recent sessions.',
      );
    });
};

function renderSession({ scope, branch, request, last, todos, failing }: CodingSession): string[] {
  const about = details(
    day(last.at ?? last.recordedAt),
    oneLine(scope),
    branch !== null && oneLine(branch),
    todos.length > 0 && plural(todos.length, 'open to-do'),
    failing.length > 0 && plural(failing.length, 'failing command'),
  );
  return [oneLine(request.text, 160), `  ${style.dim(about)}`];
}
