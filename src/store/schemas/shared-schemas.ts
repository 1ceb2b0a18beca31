import { z } from 'zod';
import { limits } from '../../memory/limits.js';
import type { Progress } from '../../memory/reports/progress.js';

export function functionSchema<Fn>(): z.ZodType<Fn, Fn> {
  return z.custom<Fn>((value) => typeof value === 'function', 'must be a function');
}

/** For the library only: neither can travel over HTTP. */
export const longRunningShape = {
  signal: z.instanceof(AbortSignal).optional(),
  onProgress: functionSchema<(progress: Progress) => void>().optional(),
};

export const pageShape = {
  limit: z.int().min(1).max(limits.page).default(100),
  cursor: z
    .string()
    .max(2_000)
    .nullish()
    .transform((cursor) => cursor ?? undefined)
    .optional(),
};
