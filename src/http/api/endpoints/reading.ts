import { z } from 'zod';
import { episodeSchema, nameSchema } from '../../../memory/records/episode.js';
import { feedPageSchema } from '../../../memory/records/feed.js';
import { memorySchema, pageSchema } from '../../../memory/records/memory.js';
import { profileSchema } from '../../../memory/records/profile.js';
import { codingSessionSchema } from '../../../memory/records/session.js';
import { statusSchema } from '../../../memory/reports/status.js';
import { askOptionsSchema, askResultSchema, questionSchema } from '../../../recall/ask/ask-schemas.js';
import {
  contextOptionsSchema,
  contextResultSchema,
  querySchema,
  recallOptionsSchema,
  recallResultSchema,
} from '../../../recall/recall-schemas.js';
import type { AnswerMethods } from '../../../store/methods/answer-methods.js';
import type { BrowsingMethods } from '../../../store/methods/browsing-methods.js';
import type { RecallMethods } from '../../../store/methods/recall-methods.js';
import {
  changesOptionsSchema,
  episodesOptionsSchema,
  listOptionsSchema,
  messagesOptionsSchema,
  pageOptionsSchema,
  sessionsOptionsSchema,
  showOptionsSchema,
} from '../../../store/schemas/browsing-schemas.js';
import type { EndpointsFor } from '../endpoint.js';

const id = nameSchema;

/** Questions go by POST, to keep users' words out of addresses, which proxies log. */
export const readingEndpoints: EndpointsFor<RecallMethods & AnswerMethods & BrowsingMethods> = {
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
};
