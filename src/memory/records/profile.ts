import { z } from 'zod';
import { limits } from '../limits.js';
import { evidenceSchema } from './memory.js';

const fieldName = z
  .string()
  .max(limits.name)
  .regex(/^\p{L}[\p{L}\p{N}_-]*$/u, 'must be a letter, and then letters, digits, "_" or "-"');

const description = z
  .string()
  .trim()
  .max(limits.fieldDescription)
  .regex(/\p{L}/u, 'must say what the field holds');

export const profileDefinitionSchema = z
  .record(
    fieldName,
    z.union([description, z.strictObject({ description, many: z.boolean().optional() })], {
      error: 'must be a description, or { description, many }',
    }),
  )
  .refine(
    (fields) => Object.keys(fields).length <= limits.profileFields,
    `may have at most ${limits.profileFields} fields`,
  );

/**
 * The fields of a profile, each described in plain words.
 *
 * @example
 * { home: 'The town where the user lives', allergies: { description: 'What the user is allergic to', many: true } }
 */
export type ProfileDefinition = Record<string, string | { description: string; many?: boolean }>;

export interface FieldDefinition {
  name: string;
  description: string;
  many: boolean;
}

export function fieldsOf(definition: ProfileDefinition = {}): FieldDefinition[] {
  return Object.entries(definition).map(([name, field]) => {
    const { description, many = false } = typeof field === 'string' ? { description: field } : field;
    return { name, description: description.trim(), many };
  });
}

const profileFieldSchema = z.object({
  value: z.union([z.string(), z.array(z.string())]).describe('A list, for a field of many values.'),
  memoryIds: z.array(z.string()).describe('The memories that give the value.'),
  citations: z.array(evidenceSchema).describe('The latest words behind each of those memories.'),
});
export type ProfileField = z.infer<typeof profileFieldSchema>;

export const profileSchema = z.object({
  fields: z
    .record(z.string(), profileFieldSchema.nullable())
    .describe('Every defined field. It is null where no current memory settles it.'),
  notices: z.array(z.string()).describe('Says so when the search or the reading was degraded.'),
});
export type Profile = z.infer<typeof profileSchema>;
