import type { z } from 'zod';
import { SedimentError } from './errors.js';

const PROBLEMS_SHOWN = 3;

/** Validates a caller's value. The error gives the path of each problem, as in `messages[2].at`. */
export function parseInput<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  label: string,
): z.output<Schema> {
  const result = schema.safeParse(value, { error: describe });
  if (result.success) return result.data;

  const issues = result.error.issues.flatMap(pinpoint);
  const problems = issues
    .slice(0, PROBLEMS_SHOWN)
    .map((issue) => `${label}${issue.path.map(pathStep).join('')}: ${issue.message}`);
  if (issues.length > PROBLEMS_SHOWN) problems.push(`and ${issues.length - PROBLEMS_SHOWN} more`);
  const tooLarge = issues.every((issue) => issue.code === 'too_big' && issue.origin !== 'number');
  throw new SedimentError(tooLarge ? 'limit_exceeded' : 'invalid_input', problems.join('; '));
}

/** Messages for the commonest mistakes. A schema's own message takes precedence, and zod's defaults cover the rest. */
function describe(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'invalid_type' && issue.input === undefined) return 'is missing';
  if (issue.code !== 'unrecognized_keys') return undefined;
  const given = issue.keys.slice(0, PROBLEMS_SHOWN).map((key) => JSON.stringify(key.slice(0, 40)));
  const known = Object.keys((issue.inst as z.ZodObject | undefined)?.shape ?? {});
  return `has no field ${given.join(' or ')}${known.length > 0 ? ` (it takes ${known.join(', ')})` : ''}`;
}

/** If a value has the type of exactly one member of a union, reports the problems inside that member. */
function pinpoint(issue: z.core.$ZodIssue): z.core.$ZodIssue[] {
  if (issue.code !== 'invalid_union') return [issue];
  const [form, ...others] = issue.errors.filter((errors) => errors.every(({ path }) => path.length > 0));
  if (!form || others.length > 0) return [issue];
  return form.flatMap((inner) => pinpoint({ ...inner, path: [...issue.path, ...inner.path] }));
}

function pathStep(key: PropertyKey): string {
  return typeof key === 'number' ? `[${key}]` : `.${String(key)}`;
}
