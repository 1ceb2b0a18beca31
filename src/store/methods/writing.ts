import { z } from 'zod';
import { type SdkMessage, sdkMessageSchema } from '../../formats/messages/read-message.js';
import { limits } from '../../memory/limits.js';
import { type Outcome, outcomeSchema } from '../../memory/records/candidate.js';
import { type Message, messageSchema, metadataSchema, nameSchema } from '../../memory/records/episode.js';
import { type Memory, memorySchema } from '../../memory/records/memory.js';
import {
  type EraseReport,
  type EraseSelector,
  eraseReportSchema,
  eraseSelectorSchema,
} from '../../memory/reports/erasure.js';
import type { LongRunning } from '../../memory/reports/progress.js';
import { type ConsolidationReport, consolidationReportSchema } from '../../memory/reports/status.js';
import { timeSchema } from '../../memory/time.js';
import { kinds, permanences } from '../../memory/vocabulary.js';
import type { MethodsOf } from './method.js';

export const statedTextSchema = z.string().trim().min(1, 'must not be empty').max(limits.remembered);

export const addOptionsSchema = z.strictObject({
  conversation: nameSchema.optional(),
  metadata: metadataSchema.optional(),
});
export type AddOptions = z.input<typeof addOptionsSchema>;
const addResultSchema = z.object({
  added: z.number().int(),
  skipped: z.number().int().describe('Known already, erased before, or empty.'),
  episodeIds: z.array(z.string()),
  notices: z
    .array(z.string())
    .optional()
    .describe('What was left out of a message, or not understood in it.'),
});
export type AddResult = z.infer<typeof addResultSchema>;

const consolidateOptionsSchema = z.strictObject({
  retry: z.boolean().optional().describe('Try failed and parked batches again now.'),
  batched: z
    .boolean()
    .optional()
    .describe('Leave new messages unread until there are enough of them, or a quiet spell has passed.'),
});

export const rememberOptionsSchema = z.strictObject({
  kind: z.enum(kinds).exclude(['insight', 'summary']).optional(),
  permanence: z.enum(permanences).optional(),
  tags: z
    .array(nameSchema)
    .max(limits.tags)
    .optional()
    .describe('Labels for the new memories, to filter by.'),
  at: timeSchema.optional(),
  metadata: metadataSchema.optional(),
});
export type RememberOptions = z.input<typeof rememberOptionsSchema>;
const rememberResultSchema = z.object({ episodeId: z.string(), results: z.array(outcomeSchema) });
export type RememberResult = z.infer<typeof rememberResultSchema>;

export const changeOptionsSchema = z.strictObject({
  reason: z.string().trim().min(1).max(limits.claim).optional(),
  expectedChangeId: nameSchema
    .optional()
    .describe('Fail with change_conflict unless this is still the latest change.'),
});
export type ChangeOptions = z.input<typeof changeOptionsSchema>;

export const feedbackSchema = z.enum(['helpful', 'harmful']);

const separateOptionsSchema = z.strictObject({
  from: nameSchema.optional().describe('Part it from this memory only.'),
});
export type SeparateOptions = z.input<typeof separateOptionsSchema>;

export interface WritingMethods {
  /**
   * Stores messages, all or none. They are searchable at once; `consolidate` turns them into memories.
   *
   * @example
   * await memory.add([{ role: 'user', content: 'I moved to Austin.' }], { conversation: 'chat-1' });
   */
  add(
    messages: string | Message | SdkMessage | readonly (Message | SdkMessage)[],
    options?: AddOptions,
  ): Promise<AddResult>;
  /**
   * Does all pending work: reads new messages, decides candidates and makes vectors.
   *
   * @example
   * const { applied, held } = await memory.consolidate();
   */
  consolidate(options?: { retry?: boolean; batched?: boolean } & LongRunning): Promise<ConsolidationReport>;
  /**
   * Stores a statement as a memory, even if extraction would not have kept it.
   *
   * @example
   * await memory.remember('Run the migrations before the tests.', { kind: 'rule' });
   */
  remember(text: string, options?: RememberOptions): Promise<RememberResult>;
  /**
   * Replaces a memory's claim. The old claim stays in its history.
   *
   * @example
   * await memory.correct(id, 'Deploys happen on Mondays.', { reason: 'The schedule changed.' });
   */
  correct(id: string, text: string, options?: ChangeOptions): Promise<Outcome>;
  /**
   * Marks a memory as no longer true. This can't be undone, but its history stays.
   *
   * @example
   * await memory.retract(id, { reason: 'Sold the car.' });
   */
  retract(id: string, options?: ChangeOptions): Promise<Outcome>;
  /** Marks a memory, such as an open question or an assumption, as settled. */
  resolve(id: string, options?: ChangeOptions): Promise<Outcome>;
  /** Makes a resolved memory active again. */
  reopen(id: string, options?: ChangeOptions): Promise<Outcome>;
  /** Says that a memory still holds, which restarts its decay. */
  confirm(id: string): Promise<Memory>;
  /** Records whether following a memory helped. A rule's `maturity` depends on this. */
  feedback(id: string, verdict: 'helpful' | 'harmful'): Promise<Memory>;
  /** Takes a memory out of a series or a dispute that it doesn't belong in. */
  separate(id: string, options?: SeparateOptions): Promise<Memory>;
  /**
   * Removes text everywhere, beyond recovery.
   *
   * @example
   * const { episodes, memories } = await memory.erase({ conversation: 'chat-1', dryRun: true });
   */
  erase(selector: EraseSelector): Promise<EraseReport>;
}

const id = nameSchema;

function changeState(intent: string, summary: string) {
  return {
    route: `POST /memories/{id}/${intent}`,
    access: 'write',
    tag: 'Change',
    summary,
    arguments: { id },
    options: changeOptionsSchema,
    result: outcomeSchema,
  } as const;
}

export const writingMethods = {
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
    checksOwnArguments: true,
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
    personOnly: 'separate memories',
  },
  erase: {
    route: 'POST /erase',
    access: 'write',
    tag: 'Change',
    summary: 'Remove text everywhere, beyond recovery',
    options: eraseSelectorSchema,
    result: eraseReportSchema,
    optionsName: 'selector',
    personOnly: 'erase',
  },
} satisfies MethodsOf<WritingMethods>;
