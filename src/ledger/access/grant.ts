import { z } from 'zod';
import { nameSchema } from '../../memory/records/episode.js';

const MOST_ENTRIES = 100;

export const grantSchema = z.object({
  access: z.enum(['read', 'write']).describe('Writing includes reading.'),
  subjects: z.array(nameSchema).max(MOST_ENTRIES).describe('Subjects by their whole names.'),
  prefixes: z
    .array(z.union([z.literal(''), nameSchema]))
    .max(MOST_ENTRIES)
    .describe('Subjects by the start of their names. The empty prefix covers all.'),
});

/** What a caller may do, and to which subjects. */
export type Grant = z.infer<typeof grantSchema>;
export type Access = Grant['access'];
export type Coverage = Pick<Grant, 'subjects' | 'prefixes'>;

export const FULL_GRANT: Grant = { access: 'write', subjects: [], prefixes: [''] };

export function covers({ subjects, prefixes }: Coverage, subject: string): boolean {
  return subjects.includes(subject) || prefixes.some((prefix) => subject.startsWith(prefix));
}

export function coversAll({ prefixes }: Coverage): boolean {
  return prefixes.includes('');
}

/** Whether it covers every subject that another does, now or later. */
export function coversAllOf(wider: Coverage, { subjects, prefixes }: Coverage): boolean {
  return (
    subjects.every((subject) => covers(wider, subject)) &&
    prefixes.every((prefix) => wider.prefixes.some((start) => prefix.startsWith(start)))
  );
}
