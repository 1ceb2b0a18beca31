import { z } from 'zod';

/** An enum in a model's reply. Providers don't promise its case, even under a strict schema. */
export function looseEnum<const Values extends readonly [string, ...string[]]>(
  values: Values,
): z.ZodType<Values[number]> {
  return z.preprocess(
    (value) => (typeof value === 'string' ? value.trim().toLowerCase() : value),
    z.enum(values),
  );
}
