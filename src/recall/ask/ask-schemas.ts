import { z } from 'zod';
import { messageOf, SedimentError } from '../../memory/errors.js';
import { evidenceSchema } from '../../memory/records/memory.js';
import { hitSchema, querySchema, recallOptionsSchema } from '../recall-schemas.js';

/** Providers refuse schemas not much larger, and references could otherwise unfold without end. */
const MOST_PARTS = 200;
const DEEPEST = 8;
const MOST_CHARACTERS = 20_000;

/** What is checked of a value. `pattern` is left out, since a caller's expression could run for ever. */
const KEYWORDS = new Set(
  'type description enum const format required minimum maximum exclusiveMinimum exclusiveMaximum minLength maxLength minItems maxItems'.split(
    ' ',
  ),
);

/** A schema of zod, or of another library that follows Standard JSON Schema. */
interface StandardSchema<Value> {
  readonly '~standard': {
    readonly types?: { readonly input: Value } | undefined;
    readonly jsonSchema: { input(options: { target: 'draft-2020-12' }): Record<string, unknown> };
  };
}

export type AnswerSchema<Value = unknown> = StandardSchema<Value> | Record<string, unknown>;

/** The options of a call, with a library's schema converted to JSON Schema, so that it can be sent over HTTP. */
export function withJsonSchema<Options>(options: Options): Options {
  const standard = (options as { schema?: Partial<StandardSchema<unknown>> } | null)?.schema?.['~standard'];
  if (!standard) return options;
  try {
    return { ...options, schema: standard.jsonSchema.input({ target: 'draft-2020-12' }) };
  } catch (cause) {
    throw unusable(`can't be written as JSON Schema (${messageOf(cause)})`, cause);
  }
}

/** Makes a validator of a caller's JSON Schema. */
export function validatorOf(root: Record<string, unknown>): z.ZodType {
  let parts = 0;

  function unfold(given: unknown, depth: number): Record<string, unknown> {
    if (++parts > MOST_PARTS || depth > DEEPEST) throw tooLarge();
    if (typeof given !== 'object' || given === null) throw unusable('has a part that is not an object');
    const { $ref, properties, items, oneOf, anyOf = oneOf, ...rest } = given as Record<string, unknown>;
    const inner = (part: unknown) => unfold(part, depth + 1);
    const kept = Object.fromEntries(Object.entries(rest).filter(([keyword]) => KEYWORDS.has(keyword)));
    if ($ref !== undefined) return { ...inner(resolve(String($ref))), ...kept };
    if (anyOf !== undefined) return { ...kept, anyOf: [anyOf].flat().map(inner) };
    if (!['type', 'enum', 'const'].some((keyword) => keyword in kept))
      throw unusable('has a part with no type');
    // Providers' structured output needs the contents of every object and array to be described.
    if (kept.type === 'object' && !properties) throw unusable('has an object with no properties');
    if (kept.type === 'array' && !items) throw unusable('has an array with no items');
    return {
      ...kept,
      ...(items !== undefined && { items: inner(items) }),
      ...(properties !== undefined && {
        properties: Object.fromEntries(
          Object.entries(Object(properties)).map(([name, part]) => [name, inner(part)]),
        ),
      }),
    };
  }

  function resolve(reference: string): unknown {
    const [origin, ...path] = reference.split('/');
    const target = origin === '#' && path.reduce<unknown>((part, name) => Object(part)[name], root);
    if (!target) throw unusable('has a $ref to something outside it');
    return target;
  }

  const unfolded = unfold(root, 0);
  if (JSON.stringify(unfolded).length > MOST_CHARACTERS) throw tooLarge();
  try {
    return z.fromJSONSchema(unfolded);
  } catch (cause) {
    throw unusable(`is not a JSON Schema that can be checked (${messageOf(cause)})`, cause);
  }
}

function unusable(reason: string, cause?: unknown): SedimentError {
  return new SedimentError('invalid_input', `options.schema: ${reason}.`, { cause });
}

function tooLarge(): SedimentError {
  return new SedimentError(
    'limit_exceeded',
    `options.schema: may have ${MOST_PARTS} parts, nested ${DEEPEST} deep, in ${MOST_CHARACTERS} characters, and can't refer to itself.`,
  );
}

export const questionSchema = querySchema
  .regex(/\S/, 'must not be empty')
  .describe('A question in plain words.');

export const askOptionsSchema = recallOptionsSchema.extend({
  limit: recallOptionsSchema.shape.limit.describe('The most hits to answer from; 20 by default.'),
  explain: recallOptionsSchema.shape.explain.describe(
    'Also returns the hits, with what each owes its score to.',
  ),
  searches: z
    .int()
    .min(0)
    .max(9)
    .optional()
    .describe('How many more searches a language model may ask for; 6 by default.'),
  schema: z
    .record(z.string(), z.unknown())
    .optional()
    .describe('A JSON Schema for `value`. It needs a language model.'),
});
export type ParsedAskOptions = z.output<typeof askOptionsSchema>;
export type AskOptions<Value = unknown> = Omit<z.input<typeof askOptionsSchema>, 'schema'> & {
  schema?: AnswerSchema<Value>;
};

export const askResultSchema = z.object({
  answer: z.string(),
  value: z.unknown().optional().describe('With `schema`: the answer in that shape. An abstention has none.'),
  abstain: z
    .boolean()
    .describe('What is remembered does not settle the question, and `answer` only says so.'),
  citations: z
    .array(evidenceSchema)
    .describe('The words that the answer rests on. Empty only in an abstention.'),
  confidence: z.number().describe('From 0 to 1. A rough guide, not a probability.'),
  rationale: z.string(),
  notices: z
    .array(z.string())
    .describe('Says so when the search or the reading was degraded, or the answer is disputed.'),
  hits: z.array(hitSchema).optional().describe('With `explain`: what was recalled.'),
});
export type AskResult = z.infer<typeof askResultSchema>;
