import type { z } from 'zod';
import { SedimentError } from './errors.js';

const PROBLEMS_SHOWN = 3;

/** Validates a caller's value. The error names each place, as in `messages[2].at`. */
export function parseInput<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  label: string,
): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;

  const { issues } = result.error;
  const problems = issues
    .slice(0, PROBLEMS_SHOWN)
    .map((issue) => `${label}${issue.path.map(pathStep).join('')}: ${issue.message}`);
  if (issues.length > PROBLEMS_SHOWN) problems.push(`and ${issues.length - PROBLEMS_SHOWN} more`);
  const tooLarge = issues.every((issue) => issue.code === 'too_big' && issue.origin !== 'number');
  throw new SedimentError(tooLarge ? 'limit_exceeded' : 'invalid_input', problems.join('; '));
}

function pathStep(key: PropertyKey): string {
  return typeof key === 'number' ? `[${key}]` : `.${String(key)}`;
}
