import type { z } from 'zod';
import { SedimentError } from '../../memory/errors.js';
import { parseInput } from '../../memory/parse-input.js';
import { nameSchema } from '../../memory/records/episode.js';
import type { DeletionReport } from '../../memory/reports/erasure.js';
import type { LongRunning } from '../../memory/reports/progress.js';
import { withJsonSchema } from '../../recall/ask/ask-schemas.js';
import { CallGate } from '../../store/call-gate.js';
import type { Method } from '../../store/methods/method.js';
import { changesOptionsSchema } from '../../store/methods/reading.js';
import type { Store } from '../../store/open-store.js';
import { type SubjectOptions, subjectOptionsSchema, subjectsOptionsSchema } from '../../store/schemas.js';
import { deleteSubjectMethod, methodList, type SubjectMemory } from '../../store/subject-memory.js';
import { CHANGES_PATH, type Endpoint, endpointOf, SUBJECTS_PATH, writeQuery } from '../protocol.js';
import { download, upload } from './files.js';
import { type Call, type ConnectOptions, readResult, Transport } from './transport.js';

/** A store on a server. `backup`, `doctor` and `rebuild` are left out, since they are the operator's. */
export type RemoteStore = Omit<Store, 'backup' | 'doctor' | 'rebuild'>;

/**
 * Connects to a store that `sediment serve` holds, with the library's interface. It makes no request until it is used.
 *
 * @example
 * const store = connect({ url: 'http://127.0.0.1:7733' });
 * const { hits } = await store.subject('maya').recall('where does she live?');
 */
export function connect(options: ConnectOptions): RemoteStore {
  const transport = new Transport(options);
  const gate = new CallGate();
  const read = <Result>(path: string, schema: z.ZodObject, fields: Record<string, unknown>) =>
    gate.run(() => {
      parseInput(schema, fields, 'options');
      const query = new URLSearchParams();
      writeQuery(query, fields);
      return transport.send({ verb: 'GET', path, query }, readResult) as Promise<Result>;
    });
  return {
    subject(id, subjectOptions = {}) {
      const subject = {
        id: parseInput(nameSchema, id, 'subject'),
        options: parseInput(subjectOptionsSchema, subjectOptions, 'options'),
      };
      const methods = methodList.map(([name, method]) => [
        name,
        (...args: unknown[]) => gate.run(() => callEndpoint(transport, method, subject, args)),
      ]);
      return Object.fromEntries(methods) as SubjectMemory;
    },
    subjects: (filter = {}) => read(SUBJECTS_PATH, subjectsOptionsSchema, filter),
    changes: (page = {}) => read(CHANGES_PATH, changesOptionsSchema, page),
    deleteSubject: (id, request) =>
      gate.run(() => {
        const subject = { id: parseInput(nameSchema, id, 'subject'), options: {} };
        return callEndpoint(transport, deleteSubjectMethod, subject, [request]) as Promise<DeletionReport>;
      }),
    close: () => gate.close(),
  };
}

/** Each method's endpoint, computed at its first call. */
const endpoints = new Map<Method, Endpoint>();

/** Checks the arguments as the library would, since JSON would quietly drop an `undefined` or a `NaN`. */
async function callEndpoint(
  transport: Transport,
  method: Method,
  subject: { id: string; options: SubjectOptions },
  args: unknown[],
): Promise<unknown> {
  const endpoint = endpoints.get(method) ?? endpointOf(method);
  endpoints.set(method, endpoint);
  const { verb, path, inPath, fieldsIn, subjectOptions } = endpoint;
  const positional = Object.entries(method.arguments ?? {});
  const given = withJsonSchema((method.options && args[method.file ? 1 : positional.length]) ?? {});
  const { signal, onProgress, ...fields } = given as LongRunning & Record<string, unknown>;

  const segments: Record<string, unknown> = { subject: subject.id };
  if (method.options) parseInput(method.options, isPlain(given) ? fields : given, 'options');
  for (const [index, [name, schema]] of positional.entries()) {
    parseInput(schema, args[index], name);
    (inPath.includes(name) ? segments : fields)[name] = args[index];
  }

  const query = new URLSearchParams();
  writeQuery(
    query,
    Object.fromEntries(Object.entries(subject.options).filter(([name]) => name in subjectOptions.shape)),
  );
  if (fieldsIn === 'query') writeQuery(query, fields);
  const call: Call = {
    verb,
    path: path.replace(/\{(\w+)\}/g, (_, name) => pathSegment(name, String(segments[name]))),
    query,
    body: fieldsIn === 'body' ? JSON.stringify(fields) : undefined,
    long: method.long,
    signal,
    onProgress,
  };
  if (method.file === 'upload') return upload(transport, call, args[0]);
  if (method.file === 'download') return download(transport, call, args[0]);
  return transport.send(call, readResult);
}

function isPlain(value: unknown): boolean {
  return typeof value === 'object' && !Array.isArray(value);
}

function pathSegment(name: string, value: string): string {
  if (value !== '.' && value !== '..') return encodeURIComponent(value);
  throw new SedimentError('invalid_input', `${name}: "${value}" can't be part of an address.`);
}
