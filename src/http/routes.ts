import { PassThrough, Readable } from 'node:stream';
import type { Handler } from 'hono';
import { z } from 'zod';
import type { ExportOptions } from '../formats/schemas.js';
import { spool } from '../formats/sources/source.js';
import { type Grant, grantSchema } from '../ledger/access.js';
import { readFeed } from '../ledger/feed.js';
import { listSubjects } from '../ledger/listings.js';
import { parseInput } from '../memory/parse-input.js';
import type { LongRunning, Progress } from '../memory/reports/progress.js';
import type { Storage } from '../storage/storage.js';
import { deleteSubject } from '../store/erasure.js';
import type { Method } from '../store/methods/method.js';
import { changesOptionsSchema } from '../store/methods/reading.js';
import { internalsOf } from '../store/open-store.js';
import { subjectsOptionsSchema } from '../store/schemas.js';
import { deleteSubjectMethod, methodList, type SubjectMemory } from '../store/subject-memory.js';
import { describeForLog, toFailure } from './failure.js';
import { authorize, openSubject } from './guards.js';
import {
  CHANGES_PATH,
  endpointOf,
  GRANT_PATH,
  LINES_TYPE,
  queryParser,
  queryReader,
  REPORT_HEADER,
  type ReplyLine,
  refuseLeftovers,
  SUBJECTS_PATH,
} from './protocol.js';
import { readBytes, readJson } from './read-body.js';
import { callerOf, type HttpContext, type HttpEnv, type Route, type Services } from './services.js';

type Fields = Record<string, unknown>;

/** Returns the function that a request calls. */
type MethodOf = (memory: SubjectMemory, context: HttpContext) => (...args: never[]) => Promise<unknown>;

/** A route for each method of a subject's memory, and one that deletes the subject. */
export function subjectRoutes(services: Services): Route[] {
  const internals = internalsOf(services.store);
  const route = (method: Method, methodOf: MethodOf): Route => {
    const { verb, path } = endpointOf(method);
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
  const { inPath, fields: fieldsSchema, fieldsIn, subjectOptions } = endpointOf(method);
  const readSubjectOptions = queryReader(subjectOptions);
  const readQuery = fieldsIn === 'query' ? queryReader(fieldsSchema) : () => ({});

  async function call(
    context: HttpContext,
    memory: SubjectMemory,
    queried: Fields,
    longRunning: LongRunning,
  ) {
    const given = fieldsIn === 'body' ? await readJson(context, settings.maxBodyMib) : queried;
    parseInput(fieldsSchema, given, fieldsIn);
    const options = { ...(given as Fields), ...(method.long && longRunning) } as Fields;
    if (method.file === 'download') return exportReply(memory, options);

    const take = (field: string): unknown => {
      const value = options[field];
      delete options[field];
      return value;
    };
    const leading = method.file
      ? [{ name: take('name'), data: readBytes(context, settings.maxImportMib) }]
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

/** The routes that read across subjects. Each is limited to the subjects that the caller's key covers. */
export function storeRoutes({ store, lanes }: Services): Route[] {
  const { gate, storage } = internalsOf(store);

  function reading<Schema extends z.ZodObject>(
    path: string,
    schema: Schema,
    read: (storage: Storage, options: z.output<Schema>, grant: Grant) => Promise<object>,
  ): Route {
    const parseQuery = queryParser(schema);
    return [
      'GET',
      path,
      async (context) => {
        const options = parseQuery(context.req.url);
        const call = () => gate.run(() => read(storage, options, context.var.grant));
        return context.json(await lanes.quick.run(callerOf(context), call));
      },
    ];
  }

  return [
    reading(SUBJECTS_PATH, subjectsOptionsSchema, listSubjects),
    reading(CHANGES_PATH, changesOptionsSchema, readFeed),
    reading(GRANT_PATH, z.strictObject({}), async (_storage, _options, grant) => grantSchema.parse(grant)),
  ];
}

/** Proxies and clients give up on a connection that stays silent. */
const HEARTBEAT_MS = 15_000;
const PROGRESS_EVERY_MS = 100;

/**
 * Streams lines of progress and then the result. The response starts with the first line, so a failure before that gets
 * its own HTTP status. A later failure is sent as the last line, and passed to `onLateError`.
 */
function progressReply(
  work: (onProgress: (progress: Progress) => void) => Promise<unknown>,
  onLateError: (error: unknown) => void,
): Promise<Response> {
  return new Promise((resolve, reject) => {
    let lines: ReadableStreamDefaultController<Uint8Array> | undefined;
    let begun = false;
    let progressAt = Number.NEGATIVE_INFINITY;
    const body = new ReadableStream<Uint8Array>({
      start: (controller) => {
        lines = controller;
      },
      cancel: () => {
        lines = undefined;
      },
    });

    function send(line?: ReplyLine): void {
      if (!begun)
        resolve(new Response(body, { headers: { 'Content-Type': LINES_TYPE, 'X-Accel-Buffering': 'no' } }));
      begun = true;
      lines?.enqueue(Buffer.from(`${line ? JSON.stringify(line) : ''}\n`));
    }

    function onProgress(progress: Progress): void {
      if (performance.now() - progressAt < PROGRESS_EVERY_MS) return;
      progressAt = performance.now();
      send({ progress });
    }

    const heartbeat = setInterval(send, HEARTBEAT_MS);
    work(onProgress)
      .then((result) => send({ result }))
      .catch((error) => {
        if (!begun) return reject(error);
        onLateError(error);
        send(toFailure(error));
      })
      .finally(() => {
        clearInterval(heartbeat);
        lines?.close();
        lines = undefined;
      });
  });
}

const FILES = {
  jsonl: { type: 'application/jsonl', name: 'memory.jsonl' },
  markdown: { type: 'text/markdown; charset=utf-8', name: 'memory.md' },
  agents: { type: 'text/markdown; charset=utf-8', name: 'rules.md' },
};

/**
 * Writes the whole export to a temporary file before sending it. A slow client then keeps no snapshot open, and can
 * detect a truncated download by its length.
 */
async function exportReply(memory: SubjectMemory, options: ExportOptions & LongRunning): Promise<Response> {
  const pipe = new PassThrough();
  const [report, file] = await Promise.all([
    memory.export(pipe, options).catch((error) => {
      pipe.destroy();
      throw error;
    }),
    spool(pipe, options.signal),
  ]);
  const bytes = Readable.from(file.open()).once('close', () => void file.close());
  const { type, name } = FILES[report.format];
  return new Response(Readable.toWeb(bytes) as ReadableStream<Uint8Array>, {
    headers: {
      'Content-Type': type,
      'Content-Length': String(file.size),
      'Content-Disposition': `attachment; filename="${name}"`,
      [REPORT_HEADER]: JSON.stringify(report),
    },
  });
}
