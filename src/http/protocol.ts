import { z } from 'zod';
import { type ErrorCode, errorCodes, SedimentError } from '../memory/errors.js';
import { parseInput } from '../memory/parse-input.js';
import { nameSchema } from '../memory/records/episode.js';
import type { Progress } from '../memory/reports/progress.js';
import type { Method } from '../store/methods/method.js';
import { subjectOptionsSchema } from '../store/schemas.js';

export const SUBJECTS_PATH = '/v1/subjects';
export const CHANGES_PATH = '/v1/changes';
export const GRANT_PATH = '/v1/grant';

/** Where a method's input is found in a request. */
export interface Endpoint {
  verb: string;
  path: string;
  inPath: string[];
  fields: z.ZodObject;
  fieldsIn: 'query' | 'body';
  /** The subject's options that the method takes. They are sent in the query string. */
  subjectOptions: z.ZodObject;
}

export function endpointOf(method: Method): Endpoint {
  const { route, arguments: positional = {}, options, file } = method;
  const [verb = '', path = ''] = route.split(' ');
  const inPath = Object.keys(positional).filter((name) => path.includes(`{${name}}`));
  const others = Object.entries(positional).filter(([name]) => !inPath.includes(name));
  const fields =
    options && others.length === 0
      ? options
      : z.strictObject({ ...Object.fromEntries(others), ...options?.shape });
  return {
    verb,
    path: `${SUBJECTS_PATH}/{subject}${path}`,
    inPath,
    fields:
      file === 'upload'
        ? fields.extend({ name: nameSchema.optional().describe("The file's name.") })
        : fields,
    fieldsIn: verb === 'GET' || file ? 'query' : 'body',
    subjectOptions: subjectOptionsOf(method),
  };
}

function subjectOptionsOf({ access, words, searches, wholeSubject }: Method): z.ZodObject {
  if (wholeSubject) return z.strictObject({});
  return subjectOptionsSchema.pick({
    scope: true,
    ...(searches && { alsoRead: true }),
    ...(access === 'write' && { writer: true }),
    ...(words && { speaker: true }),
    ...(words === 'stored' && { sharePersonal: true }),
  });
}

type Fields = Record<string, unknown>;

/** Writes fields into a query string. An array repeats its name, and an object is JSON. */
export function writeQuery(query: URLSearchParams, fields: Fields): void {
  for (const [field, value] of Object.entries(fields)) {
    if (value === undefined || value === null) continue;
    // An empty list is a filter too, so it is sent as `name=`.
    const items = !Array.isArray(value) ? [value] : value.length > 0 ? value : [''];
    for (const item of items) query.append(field, asText(item));
  }
}

function asText(value: unknown): string {
  if (value instanceof Date) return value.toJSON();
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** Returns a function that removes a schema's fields from a query string, and converts each to the schema's type. */
export function queryReader(schema: z.ZodObject): (query: URLSearchParams) => Fields {
  const { properties = {} } = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
  return (query) => {
    const fields: Fields = {};
    for (const [name, property] of Object.entries(properties)) {
      const texts = query.getAll(name);
      if (texts.length > 0) fields[name] = fromTexts(name, texts, Object(property).type);
      query.delete(name);
    }
    return fields;
  };
}

/** Returns a function that validates a URL's whole query string against a schema. */
export function queryParser<Schema extends z.ZodObject>(schema: Schema): (url: string) => z.output<Schema> {
  const read = queryReader(schema);
  return (url) => {
    const query = new URL(url).searchParams;
    const options = parseInput(schema, read(query), 'query');
    refuseLeftovers(query);
    return options;
  };
}

function fromTexts(name: string, texts: string[], type: unknown): unknown {
  if (type === 'array') return texts.filter((text) => text !== '');
  const [text = ''] = texts;
  if (texts.length > 1) throw new SedimentError('invalid_input', `query.${name}: is given more than once`);
  if (type !== 'integer' && type !== 'number' && type !== 'boolean' && type !== 'object') return text;
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new SedimentError('invalid_input', `query.${name}: must be a JSON ${type}`, { cause });
  }
}

/** Refuses unknown parameters, so that a misspelt filter is not silently ignored. */
export function refuseLeftovers(query: URLSearchParams): void {
  const [name] = query.keys();
  if (name === undefined) return;
  throw new SedimentError(
    'invalid_input',
    `query: ${JSON.stringify(name.slice(0, 40))} is not a parameter here`,
  );
}

/** A long call that accepts this type gets lines of progress, and then its result or error as the last line. */
export const LINES_TYPE = 'application/x-ndjson';

/** Holds an export's report as JSON, since the body is the file. */
export const REPORT_HEADER = 'Sediment-Report';

/** Says whether the proxy added any context: `recalled`, `empty` or `failed`. */
export const MEMORY_HEADER = 'Sediment-Memory';

export const failureSchema = z.object({
  error: z.object({ code: z.enum(errorCodes), message: z.string() }),
});
export type Failure = z.infer<typeof failureSchema>;

export type ReplyLine = { progress: Progress } | { result: unknown } | Failure;

export const STATUS_OF_ERROR: Record<ErrorCode, number> = {
  invalid_input: 400,
  unauthorized: 401,
  forbidden: 403,
  untrusted_source: 403,
  not_found: 404,
  needs_review: 409,
  change_conflict: 409,
  candidate_decision_conflict: 409,
  candidate_resolved: 409,
  invalid_state_transition: 409,
  stale_cursor: 409,
  job_conflict: 409,
  result_rejected: 409,
  lease_lost: 409,
  limit_exceeded: 413,
  unknown_format: 415,
  invalid_evidence: 422,
  rate_limited: 429,
  budget_exceeded: 429,
  internal: 500,
  schema_too_new: 500,
  model_denied: 502,
  model_output: 502,
  model_truncated: 502,
  model_unavailable: 503,
  storage_unavailable: 503,
  storage_busy: 503,
  unavailable: 503,
  aborted: 503,
  storage_full: 507,
};
