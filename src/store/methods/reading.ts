import { z } from 'zod';
import {
  type CodingSession,
  codingSessionSchema,
  type Episode,
  episodeSchema,
  nameSchema,
} from '../../memory/records/episode.js';
import { type FeedPage, feedPageSchema } from '../../memory/records/feed.js';
import { memoryFilterShape, messageFilterShape } from '../../memory/records/filters.js';
import { type Memory, memorySchema, type Page, pageSchema } from '../../memory/records/memory.js';
import { type Profile, profileSchema } from '../../memory/records/profile.js';
import type { LongRunning } from '../../memory/reports/progress.js';
import { type Status, statusSchema } from '../../memory/reports/status.js';
import { timeSchema } from '../../memory/time.js';
import { states } from '../../memory/vocabulary.js';
import {
  type AskOptions,
  type AskResult,
  askOptionsSchema,
  askResultSchema,
  questionSchema,
} from '../../recall/ask/ask-schemas.js';
import {
  type ContextOptions,
  type ContextResult,
  contextOptionsSchema,
  contextResultSchema,
  querySchema,
  type RecallOptions,
  type RecallResult,
  recallOptionsSchema,
  recallResultSchema,
} from '../../recall/recall-schemas.js';
import { pageShape } from '../schemas.js';
import type { MethodsOf } from './method.js';

const listOptionsSchema = z.strictObject({
  ...pageShape,
  all: z.boolean().optional().describe('Superseded, resolved, retracted and stale memories too.'),
  states: z.array(z.enum(states)).optional(),
  search: nameSchema.optional().describe('Words that the claim or its quotes must all have, in any form.'),
  ...messageFilterShape,
  ...memoryFilterShape,
  asOf: timeSchema.optional().describe('What was true then.'),
  knownAt: timeSchema.optional().describe('What the store held then.'),
  now: timeSchema.optional(),
});
export type ListOptions = z.input<typeof listOptionsSchema>;

const messagesOptionsSchema = z.strictObject({ ...pageShape, ...messageFilterShape });
export type MessagesOptions = z.input<typeof messagesOptionsSchema>;

export const pageOptionsSchema = z.strictObject(pageShape);
export type PageOptions = z.input<typeof pageOptionsSchema>;

export const changesOptionsSchema = z.strictObject({
  after: pageShape.cursor.describe(
    'A cursor, or "now" to skip the past. By default it reads from the start.',
  ),
  limit: pageShape.limit,
  newestFirst: z.boolean().optional().describe('Reads back from the end, or from `after`.'),
});
export type ChangesOptions = z.input<typeof changesOptionsSchema>;

const sessionsOptionsSchema = z.strictObject({ limit: z.int().min(1).max(100).default(20) });
export type SessionsOptions = z.input<typeof sessionsOptionsSchema>;

const showOptionsSchema = z.strictObject({ changeId: nameSchema.optional() });
export type ShowOptions = z.input<typeof showOptionsSchema>;

const episodesOptionsSchema = z.strictObject({
  around: z
    .int()
    .min(0)
    .max(100)
    .default(0)
    .describe('How many turns of its conversation to add on each side.'),
});
export type EpisodesOptions = z.input<typeof episodesOptionsSchema>;

export interface ReadingMethods {
  /**
   * Finds the memories and messages that are relevant to a query, best first. The result is empty if none is.
   *
   * @example
   * const { hits } = await memory.recall('where do I live?', { asOf: '2025-06-01', limit: 5 });
   */
  recall(query: string, options?: RecallOptions): Promise<RecallResult>;
  /**
   * Text for a prompt, within a budget: the surface, and what the query recalls if there is one.
   *
   * @example
   * const { text } = await memory.context('plan the offsite', { tokens: 800 });
   */
  context(query?: string, options?: ContextOptions): Promise<ContextResult>;
  /**
   * A short answer with citations, or an abstention. The first call may download the reader model.
   *
   * @example
   * const { value, citations } = await memory.ask('Which pets do I have?', { schema: z.array(z.string()) });
   */
  ask<Value = unknown>(
    question: string,
    options?: AskOptions<Value> & LongRunning,
  ): Promise<AskResult & { value?: Value }>;
  /**
   * The fields that the store's `profile` option describes, filled in from current memories.
   *
   * @example
   * const store = await openStore({ profile: { home: 'The town where the user lives' } });
   * const { fields } = await store.subject('maya').profile();
   * console.log(fields.home?.value, fields.home?.citations[0]?.quote);
   */
  profile(options?: LongRunning): Promise<Profile>;
  /**
   * Current memories, the most recently stated first.
   *
   * @example
   * const { items, nextCursor } = await memory.list({ kinds: ['rule', 'preference'] });
   */
  list(options?: ListOptions): Promise<Page<Memory>>;
  /** One memory, at its latest change or at an exact one. */
  show(id: string, options?: ShowOptions): Promise<Memory>;
  /**
   * A memory's changes, and the values before and after it, newest first.
   *
   * @example
   * for (const { claim, validFrom } of (await memory.history(id)).items) console.log(validFrom, claim);
   */
  history(id: string, options?: PageOptions): Promise<Page<Memory>>;
  /**
   * Stored messages, conversation by conversation, each in the order of its turns.
   *
   * @example
   * const { items, nextCursor } = await memory.messages({ conversation: 'chat-1' });
   */
  messages(options?: MessagesOptions): Promise<Page<Episode>>;
  /** One episode, with the turns around it. */
  episodes(id: string, options?: EpisodesOptions): Promise<{ items: Episode[] }>;
  /**
   * The change feed of the visible scopes, oldest first. Pass `nextCursor` as `after` to continue without gaps.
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
  /** Counts of what the subject holds and of its pending work. */
  status(): Promise<Status>;
}

const id = nameSchema;

/** Queries use POST to keep users' text out of URLs, which proxies log. */
export const readingMethods = {
  recall: {
    route: 'POST /recall',
    access: 'read',
    tag: 'Recall',
    summary: 'Find the memories and messages that bear on a query',
    arguments: { query: querySchema },
    options: recallOptionsSchema,
    result: recallResultSchema,
    searches: true,
  },
  context: {
    route: 'POST /context',
    access: 'read',
    tag: 'Recall',
    summary: 'Get text for a prompt, within a budget',
    arguments: { query: querySchema.optional() },
    options: contextOptionsSchema,
    result: contextResultSchema,
    searches: true,
  },
  ask: {
    route: 'POST /ask',
    access: 'read',
    tag: 'Recall',
    summary: 'Answer a question from what is recalled, with citations',
    arguments: { question: questionSchema },
    options: askOptionsSchema,
    result: askResultSchema,
    searches: true,
    words: 'asked',
    long: true,
  },
  profile: {
    route: 'GET /profile',
    access: 'read',
    tag: 'Recall',
    summary: "Read the fields of the server's profile, filled in from current memories",
    options: z.strictObject({}),
    result: profileSchema,
    words: 'asked',
    long: true,
  },
  list: {
    route: 'GET /memories',
    access: 'read',
    tag: 'Browse',
    summary: 'List current memories, the most recently stated first',
    options: listOptionsSchema,
    result: pageSchema(memorySchema),
  },
  show: {
    route: 'GET /memories/{id}',
    access: 'read',
    tag: 'Browse',
    summary: 'Read one memory',
    arguments: { id },
    options: showOptionsSchema,
    result: memorySchema,
  },
  history: {
    route: 'GET /memories/{id}/history',
    access: 'read',
    tag: 'Browse',
    summary: "List a memory's changes, and the values before and after it",
    arguments: { id },
    options: pageOptionsSchema,
    result: pageSchema(memorySchema),
  },
  messages: {
    route: 'GET /messages',
    access: 'read',
    tag: 'Browse',
    summary: 'List stored messages, conversation by conversation',
    options: messagesOptionsSchema,
    result: pageSchema(episodeSchema),
  },
  episodes: {
    route: 'GET /episodes/{id}',
    access: 'read',
    tag: 'Browse',
    summary: 'Read one message, among the turns around it',
    arguments: { id },
    options: episodesOptionsSchema,
    result: z.object({ items: z.array(episodeSchema) }),
  },
  changes: {
    route: 'GET /changes',
    access: 'read',
    tag: 'Browse',
    summary: 'Follow what happens to memories, oldest first',
    options: changesOptionsSchema,
    result: feedPageSchema,
  },
  sessions: {
    route: 'GET /sessions',
    access: 'read',
    tag: 'Browse',
    summary: "List the scope's recent coding sessions, with where each stopped",
    options: sessionsOptionsSchema,
    result: z.object({ items: z.array(codingSessionSchema) }),
  },
  status: {
    route: 'GET /status',
    access: 'read',
    tag: 'Maintain',
    summary: 'Count what the subject holds, and what work waits',
    result: statusSchema,
  },
} satisfies MethodsOf<ReadingMethods>;
