import type { CodingSession, DocumentSummary, Episode } from '../../memory/records/episode.js';
import type { FeedPage } from '../../memory/records/feed.js';
import type { TimelineEntry } from '../../memory/records/memory.js';
import { GLOBAL_SCOPE } from '../../memory/vocabulary.js';
import type {
  ChangesOptions,
  EpisodesOptions,
  ListOptions,
  MessagesOptions,
  PageOptions,
  SessionsOptions,
  ShowOptions,
} from '../../store/methods/reading.js';
import type { TimelineOptions } from '../../store/methods/upkeep.js';
import type { DefineCommand } from '../cli.js';
import {
  GROUPS,
  integer,
  list,
  time,
  withMessageFilters,
  withPageOptions,
  withViewOptions,
} from '../command.js';
import { episodeSource } from '../output/hits.js';
import { day, renderChange, renderInFull, renderMemories } from '../output/memories.js';
import { details, oneLine, paragraphs, plural, safe, style } from '../output/terminal.js';

const listMemories: DefineCommand = (command, cli) => {
  withPageOptions(withViewOptions(command))
    .helpGroup(GROUPS.read)
    .description('list current memories, newest first')
    .option('--all', 'superseded, resolved and retracted ones too')
    .option('--states <states>', 'any of active,resolved,retracted', list)
    .option('--search <words>', 'only those that have all of these words')
    .examples('sediment list --kinds rule,constraint', 'sediment list --as-of 2025-06-01')
    .action(async (options: ListOptions) => {
      const page = await cli.withMemory((memory) => memory.list(options));
      cli.print(page, ({ items }) => (items.length > 0 ? renderMemories(page) : 'No memories.'));
    });
};

const show: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.read)
    .description('show one memory with all of its evidence')
    .argument('<id>', "the memory's id")
    .option('--change-id <id>', 'as it stood at this change')
    .examples('sediment show m_0my2orddvdye7rby')
    .action((id: string, options: ShowOptions) =>
      cli.printResult((memory) => memory.show(id, options), renderInFull),
    );
};

const history: DefineCommand = (command, cli) => {
  withPageOptions(command)
    .helpGroup(GROUPS.read)
    .description("show a memory's changes, and the values before and after it")
    .argument('<id>', "the memory's id")
    .examples('sediment history m_0my2orddvdye7rby')
    .action((id: string, options: PageOptions) =>
      cli.printResult(
        (memory) => memory.history(id, options),
        (page) => renderMemories(page, renderChange),
      ),
    );
};

const timeline: DefineCommand = (command, cli) => {
  withPageOptions(command)
    .helpGroup(GROUPS.read)
    .description('list events and dated changes, the latest first')
    .option('--entity <name>', 'only those that mention this person, place or thing')
    .option('--after <time>', 'from this time on', time)
    .option('--before <time>', 'up to this time', time)
    .addHelpText('after', '\nA "~" marks the day on which an undated event was told.')
    .examples('sediment timeline --after 2026-01-01')
    .action((options: TimelineOptions) =>
      cli.printPage(
        (memory) => memory.timeline(options),
        (items) => items.map(renderEntry),
        'No events.',
      ),
    );
};

function renderEntry({ date, stated, memory: { id, claim, precision } }: TimelineEntry): string {
  const shown = (date ?? '').slice(0, precision === 'year' ? 4 : precision === 'month' ? 7 : 10);
  return `${style.cyan(`${stated ? ' ' : '~'}${shown}`.padEnd(11))}  ${oneLine(claim)} ${style.dim(id)}`;
}

const changes: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.read)
    .description('list what has happened to memories, oldest first')
    .option('--after <cursor>', 'where the previous page ended, or "now"')
    .option('--limit <n>', 'how many to show (default: 100)', integer)
    .option('--newest-first', 'read back from the end')
    .option('--all-subjects', 'across the whole store')
    .examples('sediment changes', 'sediment --json changes --all-subjects --after NDI')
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

const messages: DefineCommand = (command, cli) => {
  withPageOptions(withMessageFilters(command))
    .helpGroup(GROUPS.read)
    .description('list stored messages, conversation by conversation')
    .examples('sediment messages --conversation chat-1', "sediment messages --where 'priority>=2'")
    .action((options: MessagesOptions) =>
      cli.printPage((memory) => memory.messages(options), renderEpisodes, 'No messages.'),
    );
};

const episodes: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.read)
    .description('show one message in full, among the turns around it')
    .argument('<id>', "the message's id, as recall and show give it")
    .option('--around <n>', 'how many turns to add on each side (default: 0)', integer)
    .examples('sediment episodes e_0my2orddvdye7rby --around 2')
    .action((id: string, options: EpisodesOptions) =>
      cli.printPage((memory) => memory.episodes(id, options), renderEpisodes, ''),
    );
};

function renderEpisodes(items: Episode[]): string[] {
  return paragraphs(items.map((episode) => [style.dim(episodeSource(episode)), safe(episode.text)]));
}

const documents: DefineCommand = (command, cli) => {
  withPageOptions(command)
    .helpGroup(GROUPS.read)
    .description('list the documents that were imported with --document')
    .examples('sediment documents', 'sediment erase --document travel')
    .action((options: PageOptions) =>
      cli.printPage(
        (memory) => memory.documents(options),
        (items) => items.map(renderDocument),
        'No documents.',
      ),
    );
};

function renderDocument({ name, scope, sections, updatedAt }: DocumentSummary): string {
  const about = details(
    plural(sections, 'section'),
    day(updatedAt),
    scope !== GLOBAL_SCOPE && oneLine(scope),
  );
  return `${oneLine(name)}  ${style.dim(about)}`;
}

const sessions: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.read)
    .description("list coding agents' recent sessions, and what each left undone")
    .option('--limit <n>', 'how many to show (default: 20)', integer)
    .examples('sediment sessions', 'sediment --scope ferry --json sessions --limit 1')
    .action((options: SessionsOptions) =>
      cli.printPage(
        (memory) => memory.sessions(options),
        (items) => items.flatMap(renderSession),
        'No recent sessions.',
      ),
    );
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

export const commands = {
  list: listMemories,
  show,
  history,
  timeline,
  changes,
  messages,
  episodes,
  documents,
  sessions,
};
