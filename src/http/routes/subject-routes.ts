import type { Handler } from 'hono';
import { parseInput } from '../../memory/parse-input.js';
import type { LongRunning } from '../../memory/reports/progress.js';
import { deleteSubject } from '../../store/delete-subject.js';
import { internalsOf } from '../../store/open-store.js';
import type { SubjectMemory } from '../../store/subject-memory.js';
import { type Endpoint, layoutOf } from '../api/endpoint.js';
import { deleteSubjectEndpoint, endpointList } from '../api/endpoints.js';
import { queryReader, refuseLeftovers } from '../api/query-string.js';
import { LINES_TYPE } from '../api/wire.js';
import { describeForLog } from '../failure.js';
import { authorize, openSubject } from '../guards/authenticate.js';
import type { HttpContext, HttpEnv, Route } from '../http-context.js';
import type { Services } from '../services.js';
import { exportReply } from './export-reply.js';
import { progressReply } from './progress-reply.js';
import { readBytes, readJson } from './read-body.js';

type Fields = Record<string, unknown>;

/** Gives the function that a request calls. */
type MethodOf = (memory: SubjectMemory, context: HttpContext) => (...args: never[]) => Promise<unknown>;

/** A route for each method of a subject's memory, and one that deletes the subject. */
export function subjectRoutes(services: Services): Route[] {
  const internals = internalsOf(services.store);
  const route = (endpoint: Endpoint, methodOf: MethodOf): Route => {
    const { verb, path } = layoutOf(endpoint);
    return [verb, path.replace(/\{(\w+)\}/g, ':$1'), subjectRoute(services, endpoint, methodOf)];
  };
  return [
    ...endpointList.map(([name, endpoint]) => route(endpoint, (memory) => memory[name])),
    route(
      deleteSubjectEndpoint,
      (_, context) => (options) =>
        internals.gate.run(() =>
          deleteSubject(internals, context.req.param('subject') ?? '', options, context.var.grant),
        ),
    ),
  ];
}

function subjectRoute(services: Services, endpoint: Endpoint, methodOf: MethodOf): Handler<HttpEnv> {
  const { settings, lanes, log } = services;
  const { inPath, fields: fieldsSchema, fieldsIn, subjectOptions } = layoutOf(endpoint);
  const readSubjectOptions = queryReader(subjectOptions);
  const readQuery = fieldsIn === 'query' ? queryReader(fieldsSchema) : () => ({});

  async function call(
    context: HttpContext,
    memory: SubjectMemory,
    queried: Fields,
    longRunning: LongRunning,
  ) {
    const given = fieldsIn === 'body' ? await readJson(context.req.raw, settings.maxBodyMib) : queried;
    parseInput(fieldsSchema, given, fieldsIn);
    const options = { ...(given as Fields), ...(endpoint.long && longRunning) } as Fields;
    if (endpoint.file === 'download') return exportReply(memory, options);

    const take = (field: string): unknown => {
      const value = options[field];
      delete options[field];
      return value;
    };
    const leading = endpoint.file
      ? [{ name: take('name'), data: readBytes(context.req.raw, settings.maxImportMib) }]
      : Object.keys(endpoint.arguments ?? {}).map((field) =>
          inPath.includes(field) ? context.req.param(field) : take(field),
        );
    const result = await Reflect.apply(
      methodOf(memory, context),
      memory,
      endpoint.options ? [...leading, options] : leading,
    );
    if (endpoint.access === 'write') services.onWrite();
    return result;
  }

  return async (context) => {
    const subject = context.req.param('subject') ?? '';
    authorize(context.var.grant, subject, endpoint.access);
    const query = new URL(context.req.url).searchParams;
    const memory = openSubject(
      services.store,
      context.var.grant,
      subject,
      parseInput(subjectOptions, readSubjectOptions(query), 'query'),
    );
    const queried = readQuery(query);
    refuseLeftovers(query);

    const { signal } = context.req.raw;
    const run = (onProgress?: LongRunning['onProgress']) =>
      lanes[endpoint.long ? 'long' : 'quick'].run(signal, () =>
        call(context, memory, queried, { signal, onProgress }),
      );
    if (endpoint.long && endpoint.file !== 'download' && context.req.header('accept')?.includes(LINES_TYPE)) {
      return progressReply(run, (error) =>
        log({ event: 'failure', id: context.var.requestId, ...describeForLog(error) }),
      );
    }
    const result = await run();
    return result instanceof Response ? result : context.json(result);
  };
}
