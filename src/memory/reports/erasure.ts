import { z } from 'zod';
import { documentNameSchema, metadataSchema, nameSchema } from '../records/episode.js';
import { timeSchema } from '../time.js';

const TARGETS = [
  'memoryId',
  'episodeId',
  'conversation',
  'document',
  'speaker',
  'where',
  'before',
  'everything',
] as const;

export const eraseSelectorSchema = z
  .strictObject({
    memoryId: nameSchema.optional(),
    episodeId: nameSchema.optional(),
    conversation: nameSchema.optional(),
    externalId: nameSchema.optional().describe('One message of `conversation`.'),
    document: documentNameSchema.optional().describe('With its earlier versions.'),
    speaker: nameSchema.optional(),
    where: metadataSchema.refine((where) => Object.keys(where).length > 0, 'must have an entry').optional(),
    before: timeSchema.optional().describe('Messages said before this time.'),
    keep: z
      .literal('memories')
      .optional()
      .describe('With `before`: keep the memories and the quotes that they cite.'),
    everything: z.literal(true).optional(),
    echoes: z
      .boolean()
      .optional()
      .describe("Also erase assistants' and tools' retellings of what goes. A dry run lists them."),
    dryRun: z.boolean().optional().describe('Report what would go, and erase nothing.'),
  })
  .refine(
    (selector) => TARGETS.filter((key) => selector[key] !== undefined).length === 1,
    `give exactly one of ${TARGETS.join(', ')}`,
  )
  .refine(
    ({ externalId, conversation }) => externalId === undefined || conversation !== undefined,
    'externalId needs conversation',
  )
  .refine(({ keep, before }) => keep === undefined || before !== undefined, 'keep needs before');
export type EraseSelector = z.input<typeof eraseSelectorSchema>;

export const eraseReportSchema = z.object({
  episodes: z.number().int().describe('Messages erased whole.'),
  trimmedEpisodes: z.number().int().describe('Messages that lost some of their words.'),
  memories: z.number().int(),
  memoryIds: z.array(z.string()),
  candidates: z.number().int(),
  restored: z
    .array(z.object({ id: z.string(), claim: z.string() }))
    .describe('Older values that became current again.'),
  echoes: z
    .array(z.object({ id: z.string(), text: z.string() }))
    .describe('Messages that only retell what goes. Listed in a dry run, and erased with `echoes`.'),
  scrubPending: z
    .boolean()
    .describe(
      "The text can't be read, but its bytes are still in SQLite's files. They are cleared later, unasked.",
    ),
  notices: z.array(z.string()),
});
export type EraseReport = z.infer<typeof eraseReportSchema>;

const MAX_SUBJECTS = 1_000;

const hasExactlyOne = (...values: unknown[]): boolean =>
  values.filter((value) => value !== undefined).length === 1;

/** A speaker's name is not unique across a store, so the caller must say which subjects to search. */
const alsoEraseSchema = z
  .strictObject({
    speaker: nameSchema.optional().describe('The name under which they spoke there.'),
    where: eraseSelectorSchema.shape.where.describe('Or the metadata that their messages have there.'),
    subjects: z.array(nameSchema).max(MAX_SUBJECTS).optional().describe('The subjects to look in.'),
    prefix: z
      .union([z.literal(''), nameSchema])
      .optional()
      .describe('Or the start of their ids. The empty prefix is every subject.'),
  })
  .refine(({ speaker, where }) => hasExactlyOne(speaker, where), 'give exactly one of speaker, where')
  .refine(({ subjects, prefix }) => hasExactlyOne(subjects, prefix), 'give exactly one of subjects, prefix');

export const deleteSubjectOptionsSchema = z.strictObject({
  alsoErase: alsoEraseSchema.optional().describe('Their words in other subjects.'),
  dryRun: z.boolean().optional().describe('Report what would go, and delete nothing.'),
});
export type DeleteSubjectOptions = z.input<typeof deleteSubjectOptionsSchema>;

const counts = eraseReportSchema.pick({ episodes: true, memories: true });

export const deletionReportSchema = z.object({
  existed: z.boolean().describe('False if nothing had been stored under this id, or it was deleted before.'),
  ...counts.shape,
  keyIds: z.array(z.string()).describe('The keys that named the subject.'),
  elsewhere: z.array(counts.extend({ subject: z.string() })).describe('What `alsoErase` found, by subject.'),
  ...eraseReportSchema.pick({ scrubPending: true, notices: true }).shape,
});
export type DeletionReport = z.infer<typeof deletionReportSchema>;
