import { z } from 'zod';
import {
  exportOptionsSchema,
  exportReportSchema,
  importOptionsSchema,
  importReportSchema,
} from '../../formats/schemas.js';
import { outcomeSchema } from '../../memory/candidate.js';
import { episodeSchema, messageSchema, nameSchema } from '../../memory/episode.js';
import { eraseReportSchema, eraseSelectorSchema } from '../../memory/erasure.js';
import { limits } from '../../memory/limits.js';
import { memorySchema, pageSchema } from '../../memory/memory.js';
import { consolidationReportSchema, statusSchema } from '../../memory/status.js';
import { askOptionsSchema, askResultSchema, questionSchema } from '../../recall/ask/ask-schemas.js';
import {
  contextOptionsSchema,
  contextResultSchema,
  querySchema,
  recallOptionsSchema,
  recallResultSchema,
} from '../../recall/recall-schemas.js';
import {
  addOptionsSchema,
  addResultSchema,
  changeOptionsSchema,
  consolidateOptionsSchema,
  episodesOptionsSchema,
  feedbackSchema,
  listOptionsSchema,
  pageOptionsSchema,
  rememberOptionsSchema,
  rememberResultSchema,
  separateOptionsSchema,
  showOptionsSchema,
  statedTextSchema,
} from '../../store/core-schemas.js';
import {
  applyExtractionOptionsSchema,
  extractionPromptSchema,
  extractionReplySchema,
  usageOptionsSchema,
  usageSchema,
} from '../../store/extraction-schemas.js';
import type { SubjectMemory } from '../../store/subject-memory.js';
import type { Endpoint } from './endpoint.js';

const id = nameSchema;

function changeState(intent: string, summary: string): Endpoint<z.infer<typeof outcomeSchema>> {
  return {
    route: `POST /memories/{id}/${intent}`,
    access: 'write',
    tag: 'Change',
    summary,
    arguments: { id },
    options: changeOptionsSchema,
    result: outcomeSchema,
  };
}

/** Every method of a subject's memory. Questions go by POST, to keep users' words out of addresses and logs. */
export const endpoints: {
  [Name in keyof SubjectMemory]?: Endpoint<Awaited<ReturnType<SubjectMemory[Name]>>>;
} = {
  add: {
    route: 'POST /messages',
    access: 'write',
    tag: 'Write',
    summary: 'Store messages. They are searchable at once, and become memories in the background',
    arguments: {
      messages: z.union(
        [z.string().max(limits.message), messageSchema, z.array(messageSchema).max(limits.messagesPerAdd)],
        { error: 'must be a string, a message with role and content, or an array of messages' },
      ),
    },
    options: addOptionsSchema,
    result: addResultSchema,
  },
  remember: {
    route: 'POST /memories',
    access: 'write',
    tag: 'Write',
    summary: 'Keep a statement',
    arguments: { text: statedTextSchema },
    options: rememberOptionsSchema,
    result: rememberResultSchema,
  },
  consolidate: {
    route: 'POST /consolidate',
    access: 'write',
    tag: 'Write',
    summary: 'Do all pending work now',
    options: consolidateOptionsSchema,
    result: consolidationReportSchema,
    long: true,
  },
  extractionPrompt: {
    route: 'GET /extraction',
    access: 'read',
    tag: 'Write',
    summary: 'Get the prompt for the next unread messages, to run on a model of your own',
    result: extractionPromptSchema.nullable(),
  },
  applyExtraction: {
    route: 'POST /extraction',
    access: 'write',
    tag: 'Write',
    summary: 'Check and decide an extraction that was written elsewhere',
    arguments: { reply: extractionReplySchema },
    options: applyExtractionOptionsSchema,
    result: consolidationReportSchema,
    long: true,
  },

  recall: {
    route: 'POST /recall',
    access: 'read',
    tag: 'Recall',
    summary: 'Find the memories and messages that bear on a query',
    arguments: { query: querySchema },
    options: recallOptionsSchema,
    result: recallResultSchema,
  },
  context: {
    route: 'POST /context',
    access: 'read',
    tag: 'Recall',
    summary: 'Get text for a prompt, within a budget',
    arguments: { query: querySchema.optional() },
    options: contextOptionsSchema,
    result: contextResultSchema,
  },
  ask: {
    route: 'POST /ask',
    access: 'read',
    tag: 'Recall',
    summary: 'Answer a question from what is recalled, with citations',
    arguments: { question: questionSchema },
    options: askOptionsSchema,
    result: askResultSchema,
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
  episodes: {
    route: 'GET /episodes/{id}',
    access: 'read',
    tag: 'Browse',
    summary: 'Read one message, among the turns around it',
    arguments: { id },
    options: episodesOptionsSchema,
    result: z.object({ items: z.array(episodeSchema) }),
  },

  correct: {
    ...changeState('correct', 'Give a memory new words'),
    arguments: { id, text: statedTextSchema },
  },
  retract: changeState('retract', 'Mark a memory as no longer true'),
  resolve: changeState('resolve', 'Mark a memory as settled'),
  reopen: changeState('reopen', 'Make a resolved memory active again'),
  confirm: {
    route: 'POST /memories/{id}/confirm',
    access: 'write',
    tag: 'Change',
    summary: 'Say that a memory still holds',
    arguments: { id },
    result: memorySchema,
  },
  feedback: {
    route: 'POST /memories/{id}/feedback',
    access: 'write',
    tag: 'Change',
    summary: 'Say how following a memory turned out',
    arguments: { id, verdict: feedbackSchema },
    result: memorySchema,
  },
  separate: {
    route: 'POST /memories/{id}/separate',
    access: 'write',
    tag: 'Change',
    summary: "Take a memory out of a series or a dispute that it doesn't belong in",
    arguments: { id },
    options: separateOptionsSchema,
    result: memorySchema,
  },
  erase: {
    route: 'POST /erase',
    access: 'write',
    tag: 'Change',
    summary: 'Remove text everywhere, beyond recovery',
    options: eraseSelectorSchema,
    result: eraseReportSchema,
  },

  status: {
    route: 'GET /status',
    access: 'read',
    tag: 'Maintain',
    summary: 'Count what the subject holds, and what work waits',
    result: statusSchema,
  },
  usage: {
    route: 'GET /usage',
    access: 'read',
    tag: 'Maintain',
    summary: 'Count language-model calls and tokens',
    options: usageOptionsSchema,
    result: usageSchema,
  },
  import: {
    route: 'POST /import',
    access: 'write',
    tag: 'Maintain',
    summary: 'Add the history in a file or a ZIP',
    options: importOptionsSchema.extend({ name: nameSchema.optional().describe("The file's name.") }),
    result: importReportSchema,
    long: true,
    file: 'upload',
  },
  export: {
    route: 'GET /export',
    access: 'read',
    tag: 'Maintain',
    summary: 'Download the whole subject',
    options: exportOptionsSchema,
    result: exportReportSchema,
    long: true,
    file: 'download',
  },
};

export const endpointList = Object.entries(endpoints) as [keyof SubjectMemory, Endpoint][];
