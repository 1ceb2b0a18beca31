import { z } from 'zod';
import { type EngineOptions, engineOptionsSchema } from '../engine/open-backend.js';
import { limits } from '../memory/limits.js';
import { type ProfileDefinition, profileDefinitionSchema } from '../memory/records/profile.js';
import { deciders, doubtfulActions } from '../memory/vocabulary.js';
import { type EncoderOptions, encoderOptionsSchema } from '../models/open-encoders.js';
import type { Settings } from '../workspace.js';
import { functionSchema } from './schemas.js';

export interface StoreOptions
  extends EngineOptions,
    EncoderOptions,
    Partial<Omit<Settings, 'profile' | 'hookFolder'>> {
  /** A file's path, `:memory:` or a `postgres://` URL. Defaults to one file in the user's data folder. */
  database?: string;
  /** The fields that `profile()` fills in for each subject. */
  profile?: ProfileDefinition;
  clock?: () => Date;
}

export const storeOptionsSchema = z.strictObject({
  ...engineOptionsSchema.shape,
  ...encoderOptionsSchema.shape,
  database: z.string().min(1, 'must not be empty').optional(),
  language: z.string().max(limits.name).optional(),
  instructions: z.string().max(limits.body).optional(),
  accept: functionSchema<Settings['accept']>().optional(),
  decider: z.enum(deciders).optional(),
  batch: z
    .strictObject({ messages: z.int().min(1).max(100), quietMs: z.int().min(0).max(86_400_000) })
    .partial()
    .optional(),
  profile: profileDefinitionSchema.optional(),
  doubtful: z.enum(doubtfulActions).optional(),
  clock: functionSchema<() => Date>().optional(),
});
