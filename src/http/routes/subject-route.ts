import type { Handler } from 'hono';
import { parseInput } from '../../memory/parse-input.js';
import type { LongRunning } from '../../memory/reports/progress.js';
import type { SubjectMemory } from '../../store/subject-memory.js';
import { type Endpoint, layoutOf } from '../api/endpoint.js';
import { queryReader, refuseLeftovers } from '../api/query-string.js';
import { LINES_TYPE } from '../api/wire.js';
import { describeForLog } from '../failure.js';
import { authorize, openSubject } from '../guards/authenticate.js';
import type { HttpContext, HttpEnv } from '../http-context.js';
import type { Services } from '../services.js';
import { exportReply } from './export-reply.js';
import { progressReply } from './progress-reply.js';
import { readBytes, readJson } from './read-body.js';

type Fields = Record<string, unknown>;

/** Serves one method of a subject's memory. */
export function subjectRoute(
  services: Services,
  name: keyof SubjectMemory,
  endpoint: Endpoint,
): Handler<HttpEnv> {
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
      memory[name],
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
