import { visibleScopes } from '../../ledger/binding.js';
import { listMemories } from '../../ledger/browse/list-memories.js';
import { listMessages } from '../../ledger/browse/list-messages.js';
import { readHistory } from '../../ledger/browse/read-history.js';
import { readStatus } from '../../ledger/browse/read-status.js';
import { loadEpisodes, loadTurnsAround } from '../../ledger/episodes/read-episodes.js';
import { readFeed } from '../../ledger/feed/read-feed.js';
import { requireMemory } from '../../ledger/records/read-memories.js';
import { SedimentError } from '../../memory/errors.js';
import { parseInput } from '../../memory/parse-input.js';
import { type Episode, nameSchema } from '../../memory/records/episode.js';
import type { FeedPage } from '../../memory/records/feed.js';
import type { Memory, Page } from '../../memory/records/memory.js';
import type { CodingSession } from '../../memory/records/session.js';
import type { Status } from '../../memory/reports/status.js';
import { toMs } from '../../memory/time.js';
import type { Workspace } from '../../workspace.js';
import {
  type ChangesOptions,
  changesOptionsSchema,
  type EpisodesOptions,
  episodesOptionsSchema,
  type ListOptions,
  listOptionsSchema,
  type MessagesOptions,
  messagesOptionsSchema,
  type PageOptions,
  pageOptionsSchema,
  type SessionsOptions,
  type ShowOptions,
  sessionsOptionsSchema,
  showOptionsSchema,
} from '../schemas/browsing-schemas.js';

export interface BrowsingMethods {
  /** Current memories, the most recently stated first. */
  list(options?: ListOptions): Promise<Page<Memory>>;
  /** One memory, at its latest change or at an exact one. */
  show(id: string, options?: ShowOptions): Promise<Memory>;
  /** A memory's changes, and the values before and after it, newest first. */
  history(id: string, options?: PageOptions): Promise<Page<Memory>>;
  /**
   * Stored messages, conversation by conversation, each in the order of its turns.
   *
   * @example
   * const { items, nextCursor } = await memory.messages({ conversation: 'chat-1' });
   */
  messages(options?: MessagesOptions): Promise<Page<Episode>>;
  /** One episode, among the turns around it. */
  episodes(id: string, options?: EpisodesOptions): Promise<{ items: Episode[] }>;
  /**
   * What has happened to the memories in view, oldest first. A reader who keeps `nextCursor` misses nothing.
   *
   * @example
   * const { nextCursor } = await memory.changes({ after: 'now' });
   * await memory.remember('I prefer aisle seats.');
   * const { items } = await memory.changes({ after: nextCursor }); // [{ type: 'created', memoryId, … }]
   */
  changes(options?: ChangesOptions): Promise<FeedPage>;
  /**
   * The scope's coding sessions of the last 120 days, the latest first, each with where it stopped.
   *
   * @example
   * const [latest] = (await store.subject('me', { scope: 'ferry' }).sessions({ limit: 1 })).items;
   */
  sessions(options?: SessionsOptions): Promise<{ items: CodingSession[] }>;
  /** How much the subject holds, and what work waits. */
  status(): Promise<Status>;
}

export function browsingMethods(workspace: Workspace): BrowsingMethods {
  return {
    async list(options = {}) {
      const { asOf, knownAt, now, ...filter } = parseInput(listOptionsSchema, options, 'options');
      return listMemories(workspace, {
        ...filter,
        asOf: toMs(asOf),
        knownAt: toMs(knownAt),
        now: toMs(now),
      });
    },
    show: async (id, options = {}) =>
      requireMemory(
        workspace,
        parseInput(nameSchema, id, 'id'),
        parseInput(showOptionsSchema, options, 'options').changeId,
      ),
    history: async (id, options = {}) =>
      readHistory(
        workspace,
        parseInput(nameSchema, id, 'id'),
        parseInput(pageOptionsSchema, options, 'options'),
      ),
    messages: async (options = {}) =>
      listMessages(workspace, parseInput(messagesOptionsSchema, options, 'options')),
    async episodes(id, options = {}) {
      const { around } = parseInput(episodesOptionsSchema, options, 'options');
      const [episode] = await loadEpisodes(workspace, [parseInput(nameSchema, id, 'id')]);
      if (!episode) throw new SedimentError('not_found', `There is no episode ${JSON.stringify(id)}.`);
      if (episode.conversation === null) return { items: [episode] };
      const turns = await loadTurnsAround(workspace, episode, { before: around, after: around });
      return { items: turns.map((turn) => (turn.position === episode.position ? episode : turn)) };
    },
    changes: async (options = {}) =>
      readFeed(workspace.storage, parseInput(changesOptionsSchema, options, 'options'), {
        subjects: [workspace.subject],
        prefixes: [],
        scopes: visibleScopes(workspace),
      }),
    async sessions(options = {}) {
      const { limit } = parseInput(sessionsOptionsSchema, options, 'options');
      const { listSessions } = await import('../../sessions/list-sessions.js');
      return { items: await listSessions(workspace, limit) };
    },
    status: () => readStatus(workspace),
  };
}
