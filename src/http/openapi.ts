import { z } from 'zod';
import { grantSchema } from '../ledger/access.js';
import { errorCodes } from '../memory/errors.js';
import { candidateSchema, outcomeSchema } from '../memory/records/candidate.js';
import { entitySchema } from '../memory/records/entity.js';
import { documentPlaceSchema, episodeSchema, messageSchema, nameSchema } from '../memory/records/episode.js';
import { feedItemSchema, feedPageSchema } from '../memory/records/feed.js';
import { evidenceSchema, memorySchema, pageSchema } from '../memory/records/memory.js';
import { jobSchema, reviewItemSchema } from '../memory/records/review.js';
import { consolidationReportSchema } from '../memory/reports/status.js';
import { isoTimeSchema } from '../memory/time.js';
import { explanationSchema, hitSchema } from '../recall/recall-schemas.js';
import type { Method } from '../store/methods/method.js';
import { changesOptionsSchema } from '../store/methods/reading.js';
import { subjectSummarySchema, subjectsOptionsSchema } from '../store/schemas.js';
import { deleteSubjectMethod, methodList } from '../store/subject-memory.js';
import { VERSION } from '../version.js';
import {
  CHANGES_PATH,
  endpointOf,
  failureSchema,
  GRANT_PATH,
  LINES_TYPE,
  MEMORY_HEADER,
  REPORT_HEADER,
  STATUS_OF_ERROR,
  SUBJECTS_PATH,
} from './protocol.js';
import { chatQuerySchema } from './proxy.js';

type JsonSchema = z.core.JSONSchema.BaseSchema;

/**
 * Schemas that the document names, so that generated clients get one type for each. An object inside a member of a named
 * union needs a name too, or openapi-python-client takes it for a duplicate and drops the union.
 */
const COMPONENTS = new Map<unknown, string>([
  [documentPlaceSchema, 'DocumentPlace'],
  [evidenceSchema, 'Evidence'],
  [memorySchema, 'Memory'],
  [episodeSchema, 'Episode'],
  [hitSchema, 'Hit'],
  [explanationSchema, 'Explanation'],
  [candidateSchema, 'Candidate'],
  [outcomeSchema, 'Outcome'],
  [messageSchema, 'Message'],
  [reviewItemSchema, 'ReviewItem'],
  [entitySchema, 'Entity'],
  [jobSchema, 'Job'],
  [feedItemSchema, 'FeedItem'],
  [consolidationReportSchema, 'ConsolidationReport'],
  [failureSchema, 'Failure'],
]);

/** The tag of the proxy's operations. They are for OpenAI's clients, so Sediment's own clients leave them out. */
export const PROXY_TAG = 'Proxy';

const STATUSES = [...new Set(Object.values(STATUS_OF_ERROR))];
const FAILURES = {
  ...Object.fromEntries(
    STATUSES.map((status) => [status, { $ref: `#/components/responses/Failure${status}` }]),
  ),
  431: { description: 'The address and the headers are too long. This reply has no body.' },
};

export function openApiDocument(): object {
  const paths: Record<string, Record<string, object>> = {
    [SUBJECTS_PATH]: describeStoreRead(
      'subjects',
      'List the subjects that the key covers',
      subjectsOptionsSchema,
      pageSchema(subjectSummarySchema),
    ),
    [CHANGES_PATH]: describeStoreRead(
      'storeChanges',
      'Follow what happens to memories, in every subject that the key covers',
      changesOptionsSchema,
      feedPageSchema,
    ),
    [GRANT_PATH]: describeStoreRead(
      'grant',
      'Say what the key may do, and to which subjects',
      z.strictObject({}),
      grantSchema,
    ),
  };
  for (const [name, method] of [...methodList, ['deleteSubject', deleteSubjectMethod] as const]) {
    const { path, verb } = endpointOf(method);
    paths[path] = { ...paths[path], [verb.toLowerCase()]: describeEndpoint(name, method) };
  }
  return {
    openapi: '3.1.0',
    info: {
      title: 'Sediment',
      version: VERSION,
      description:
        "Long-term memory for AI agents. Outside the proxy, each operation is the library's method of the same name.",
    },
    security: [{ key: [] }, {}],
    paths: { ...paths, ...describeProxy() },
    components: {
      securitySchemes: {
        key: {
          type: 'http',
          scheme: 'bearer',
          description: 'From `sediment keys create`. Optional on loopback.',
        },
      },
      schemas: Object.fromEntries(
        [...COMPONENTS].map(([schema, name]) => [name, toJsonSchema(schema as z.ZodType, { expand: true })]),
      ),
      responses: Object.fromEntries(STATUSES.map((status) => [`Failure${status}`, describeFailure(status)])),
    },
  };
}

/** The bodies are OpenAI's, and pass through, so only what Sediment adds is described. */
function describeProxy(): Record<string, object> {
  const base = `${SUBJECTS_PATH}/{subject}/openai`;
  const subject = { name: 'subject', in: 'path', required: true, schema: toJsonSchema(nameSchema) };
  const requestBody = {
    required: true,
    description: "As in OpenAI's API.",
    content: json(z.looseObject({})),
  };
  const reply = { description: "The upstream's reply, unchanged.", content: { 'application/json': {} } };
  const operation = (operationId: string, summary: string, success: object = reply) => ({
    operationId,
    tags: [PROXY_TAG],
    summary,
    description:
      "Needs a server that was started with `--upstream`. The upstream's errors pass through unchanged.",
    parameters: [subject],
    responses: {
      200: success,
      431: FAILURES[431],
      default: { description: "The upstream's error, or Sediment's `Failure`." },
    },
  });
  const chat = operation('proxyChatCompletions', "Call OpenAI's Chat Completions with the subject's memory", {
    ...reply,
    headers: {
      [MEMORY_HEADER]: {
        description: 'Whether the model was told anything.',
        schema: { enum: ['recalled', 'empty', 'failed'] },
      },
    },
    content: { ...reply.content, 'text/event-stream': {} },
  });
  return {
    [`${base}/chat/completions`]: {
      post: { ...chat, parameters: [subject, ...queryParameters(chatQuerySchema)], requestBody },
    },
    [`${base}/embeddings`]: {
      post: { ...operation('proxyEmbeddings', "Call the upstream's embeddings"), requestBody },
    },
    [`${base}/models`]: { get: operation('proxyModels', "List the upstream's models") },
  };
}

function describeStoreRead(operationId: string, summary: string, options: z.ZodObject, result: z.ZodType) {
  const responses = { 200: { description: 'The result.', content: json(result) }, ...FAILURES };
  return { get: { operationId, tags: ['Browse'], summary, parameters: queryParameters(options), responses } };
}

function describeEndpoint(name: string, method: Method): object {
  const { inPath, fields, fieldsIn, subjectOptions } = endpointOf(method);
  return {
    operationId: name,
    tags: [method.tag],
    summary: method.summary,
    description: `Needs a key that may ${method.access}.`,
    parameters: [
      ...['subject', ...inPath].map((parameter) => ({
        name: parameter,
        in: 'path',
        required: true,
        schema: toJsonSchema(method.arguments?.[parameter] ?? nameSchema),
      })),
      ...queryParameters(subjectOptions),
      ...(fieldsIn === 'query' ? queryParameters(fields) : []),
    ],
    requestBody: describeBody(method),
    responses: { 200: describeResult(method), ...FAILURES },
  };
}

function describeBody(method: Method): object | undefined {
  if (method.file === 'upload') {
    return {
      required: true,
      content: { 'application/octet-stream': { schema: { type: 'string', format: 'binary' } } },
    };
  }
  const { fields, fieldsIn } = endpointOf(method);
  if (fieldsIn === 'query' || Object.keys(fields.shape).length === 0) return undefined;
  return { required: !fields.safeParse({}).success, content: json(fields) };
}

function describeResult({ result, long, file }: Method): object {
  if (file === 'download') {
    return {
      description: 'The file.',
      headers: { [REPORT_HEADER]: { description: 'What it holds, as JSON.', schema: { type: 'string' } } },
      content: { 'application/jsonl': {}, 'text/markdown': {} },
    };
  }
  if (!long) return { description: 'The result.', content: json(result) };
  return {
    description: `The result. As ${LINES_TYPE}: lines of {"progress"}, then one of {"result"} or {"error"}.`,
    content: { ...json(result), [LINES_TYPE]: {} },
  };
}

function describeFailure(status: number): object {
  const codes = errorCodes.filter((code) => STATUS_OF_ERROR[code] === status);
  return { description: codes.map((code) => `\`${code}\``).join(', '), content: json(failureSchema) };
}

function queryParameters(schema: z.ZodObject): object[] {
  const { properties = {}, required = [] } = toJsonSchema(schema);
  return Object.entries(properties as Record<string, JsonSchema>).map(([name, property]) => ({
    name,
    in: 'query',
    required: required.includes(name),
    description: property.description,
    ...(property.type === 'object'
      ? { content: { 'application/json': { schema: property } } }
      : { schema: property }),
  }));
}

function json(schema: z.ZodType): object {
  return { 'application/json': { schema: toJsonSchema(schema) } };
}

/** Responses use zod's input mode too, since it allows the extra fields that later versions may add. */
function toJsonSchema(root: z.ZodType, { expand = false } = {}): JsonSchema {
  const { $schema: _dialect, ...schema } = z.toJSONSchema(root, {
    io: 'input',
    override({ zodSchema, jsonSchema }) {
      // It may be a date alone, which JSON Schema's `date-time` forbids.
      if (zodSchema === isoTimeSchema) jsonSchema.format = 'iso-8601';
      const name = COMPONENTS.get(zodSchema);
      if (!name || (expand && zodSchema === (root as unknown))) return;
      for (const key of Object.keys(jsonSchema)) delete jsonSchema[key];
      jsonSchema.$ref = `#/components/schemas/${name}`;
    },
  });
  return schema;
}
