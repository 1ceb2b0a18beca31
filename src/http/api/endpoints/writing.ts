import { z } from 'zod';
import { sdkMessageSchema } from '../../../formats/messages/sdk-message.js';
import { limits } from '../../../memory/limits.js';
import { outcomeSchema } from '../../../memory/records/candidate.js';
import { messageSchema, nameSchema } from '../../../memory/records/episode.js';
import { memorySchema } from '../../../memory/records/memory.js';
import { eraseReportSchema, eraseSelectorSchema } from '../../../memory/reports/erasure.js';
import { consolidationReportSchema } from '../../../memory/reports/status.js';
import type { WritingMethods } from '../../../store/methods/writing-methods.js';
import {
  addOptionsSchema,
  addResultSchema,
  changeOptionsSchema,
  consolidateOptionsSchema,
  feedbackSchema,
  rememberOptionsSchema,
  rememberResultSchema,
  separateOptionsSchema,
  statedTextSchema,
} from '../../../store/schemas/writing-schemas.js';
import type { Endpoint, EndpointsFor } from '../endpoint.js';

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

export const writingEndpoints: EndpointsFor<WritingMethods> = {
  add: {
    route: 'POST /messages',
    access: 'write',
    tag: 'Write',
    summary: 'Store messages. They are searchable at once, and become memories in the background',
    arguments: {
      messages: z.union(
        [
          z.string().max(limits.message),
          messageSchema,
          sdkMessageSchema,
          z
            .array(
              z.union([messageSchema, sdkMessageSchema], {
                error: 'must be a message with role and content',
              }),
            )
            .max(limits.messagesPerAdd),
        ],
        { error: 'must be a string, a message with role and content, or an array of messages' },
      ),
    },
    options: addOptionsSchema,
    result: addResultSchema,
    words: 'stored',
  },
  remember: {
    route: 'POST /memories',
    access: 'write',
    tag: 'Write',
    summary: 'Keep a statement',
    arguments: { text: statedTextSchema },
    options: rememberOptionsSchema,
    result: rememberResultSchema,
    words: 'stored',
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
  correct: {
    ...changeState('correct', 'Give a memory new words'),
    arguments: { id, text: statedTextSchema },
    words: 'stored',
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
};
