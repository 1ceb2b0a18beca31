import { z } from 'zod';
import { nameSchema } from '../records/episode.js';
import { eraseReportSchema, eraseSelectorSchema } from './erasure.js';

const MOST_SUBJECTS = 1_000;

const isOneOf = (...values: unknown[]): boolean => values.filter((value) => value !== undefined).length === 1;

/** A name is unique only among some subjects, so the caller must say where to look. */
const alsoEraseSchema = z
  .strictObject({
    speaker: nameSchema.optional().describe('The name under which they spoke there.'),
    where: eraseSelectorSchema.shape.where.describe('Or the metadata that their messages have there.'),
    subjects: z.array(nameSchema).max(MOST_SUBJECTS).optional().describe('The subjects to look in.'),
    prefix: z
      .union([z.literal(''), nameSchema])
      .optional()
      .describe('Or the start of their ids. The empty prefix is every subject.'),
  })
  .refine(({ speaker, where }) => isOneOf(speaker, where), 'give exactly one of speaker, where')
  .refine(({ subjects, prefix }) => isOneOf(subjects, prefix), 'give exactly one of subjects, prefix');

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
