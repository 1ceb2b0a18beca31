import { z } from 'zod';
import { entityTypes } from '../vocabulary.js';

const entityRefSchema = z.object({ id: z.string(), name: z.string(), type: z.enum(entityTypes) });
export type EntityRef = z.infer<typeof entityRefSchema>;

export const entitySchema = entityRefSchema.extend({
  aliases: z.array(z.string()).describe('Its other names, those of merged entities among them.'),
  merged: z.array(entityRefSchema).describe('Entities that were merged into it, and can be unmerged.'),
  memories: z.number().int().describe('How many current memories mention it.'),
});
export type Entity = z.infer<typeof entitySchema>;

export const entityDetailsSchema = entitySchema.extend({
  relations: z.array(
    z.object({
      from: entityRefSchema,
      predicate: z.string(),
      to: entityRefSchema,
      memoryId: z.string(),
      claim: z.string(),
    }),
  ),
  neighbours: z
    .array(entityRefSchema.extend({ memoryIds: z.array(z.string()) }))
    .describe('Entities that share current memories with it, the closest first.'),
});
export type EntityDetails = z.infer<typeof entityDetailsSchema>;
