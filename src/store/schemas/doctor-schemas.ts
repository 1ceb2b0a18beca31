import { z } from 'zod';
import { nameSchema } from '../../memory/records/episode.js';

export const rebuildOptionsSchema = z.strictObject({
  subject: nameSchema.optional().describe('Only this one. By default, every subject.'),
});
export type RebuildOptions = z.input<typeof rebuildOptionsSchema>;

export const doctorOptionsSchema = rebuildOptionsSchema.extend({
  models: z.boolean().default(true).describe('Try each model. A language model gets two short calls.'),
});
export type DoctorOptions = z.input<typeof doctorOptionsSchema>;
