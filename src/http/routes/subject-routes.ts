import type { Handler } from 'hono';
import { parseInput } from '../../memory/parse-input.js';
import type { LongRunning } from '../../memory/reports/progress.js';
import { deleteSubject } from '../../store/delete-subject.js';
import type { Method } from '../../store/methods/method.js';
import { internalsOf } from '../../store/open-store.js';
import type { SubjectMemory } from '../../store/subject-memory.js';
import { deleteSubjectMethod, methodList } from '../../store/subject-memory.js';
import { layoutOf } from '../api/endpoint.js';
import { queryReader, refuseLeftovers } from '../api/query-string.js';
import { LINES_TYPE } from '../api/wire.js';
import { describeForLog } from '../failure.js';
import { authorize, openSubject } from '../guards/authenticate.js';
import { callerOf, type HttpContext, type HttpEnv, type Route } from '../http-context.js';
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
  const route = (method: Method, methodOf: MethodOf): Route => {
    const { verb, path } = layoutOf(method);
    return [verb, path.replace(/\{(\w+)\}/g, ':$1'), subjectRoute(services, method, methodOf)];
  };
  return [
    ...methodList.map(([name, method]) => route(method, (memory) => memory[name])),
    route(
      deleteSubjectMethod,
      (_, context) => (options) =>
        internals.gate.run(() =>
          deleteSubject(internals, context.req.param('subject') ?? '', options, context.var.grant),
        ),
    ),
  ];
}

function subjectRoute(services: Services, method: Method, methodOf: MethodOf): Handler<HttpEnv> {
  const { settings, lanes, log } = services;
  const { inPath, fields: fieldsSchema, fieldsIn, subjectOptions } = layoutOf(method);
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
    const options = { ...(given as Fields), ...(method.long && longRunning) } as Fields;
    if (method.file === 'download') return exportReply(memory, options);

    const take = (field: string): unknown => {
      const value = options[field];
      delete options[field];
      return value;
    };
    const leading = method.file
      ? [{ name: take('name'), data: readBytes(context.req.raw, settings.maxImportMib) }]
      : Object.keys(method.arguments ?? {}).map((field) =>
          inPath.includes(field) ? context.req.param(field) : take(field),
        );
    const result = await Reflect.apply(
      methodOf(memory, context),
      memory,
      method.options ? [...leading, options] : leading,
    );
    if (method.access === 'write') services.onWrite();
    return result;
  }

  return async (context) => {
    const subject = context.req.param('subject') ?? '';
    authorize(context.var.grant, subject, method.access);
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
      lanes[method.long ? 'long' : 'quick'].run(callerOf(context), () =>
        call(context, memory, queried, { signal, onProgress }),
      );
    if (method.long && method.file !== 'download' && context.req.header('accept')?.includes(LINES_TYPE)) {
      return progressReply(run, (error) =>
        log({ event: 'failure', id: context.var.requestId, ...describeForLog(error) }),
      );
    }
    const result = await run();
    return result instanceof Response ? result : context.json(result);
  };
}
