import type { z } from 'zod';
import type { Access } from '../../ledger/access.js';
import { parseInput } from '../../memory/parse-input.js';
import type { LongRunning } from '../../memory/reports/progress.js';
import { withJsonSchema } from '../../recall/ask/ask-schemas.js';
import { longRunningShape } from '../schemas.js';

/**
 * The declaration of one method of a subject's memory. The library's validation, the HTTP route, the OpenAPI document
 * and both clients follow from it. It imports no handler, so that the client bundles for a browser.
 */
export interface Method<Result = unknown> {
  /** The verb, and the path below `/v1/subjects/{subject}`. */
  route: `${'GET' | 'POST'} /${string}`;
  access: Access;
  tag: 'Write' | 'Recall' | 'Browse' | 'Change' | 'Review' | 'Maintain';
  summary: string;
  /** The arguments before the options, in order. Over HTTP, those that are not in the path are sent as fields. */
  arguments?: Record<string, z.ZodType>;
  /** The arguments are passed to the handler unchecked, because it reports errors in its own way. */
  checksOwnArguments?: boolean;
  /** The last argument. Over HTTP, its fields are sent beside the other arguments. */
  options?: z.ZodObject;
  /** The name of the last argument in error messages. Setting it makes that argument required. */
  optionsName?: string;
  result: z.ZodType<Result>;
  /** Refuses untrusted agents, since the call can't be held for review. The text completes "Only a person … may". */
  personOnly?: string;
  /** The call contains a person's words, so it takes `speaker`. If they are `stored`, it takes `sharePersonal` too. */
  words?: 'stored' | 'asked';
  /** The call covers every scope, and takes none of the subject's options. */
  wholeSubject?: boolean;
  /** The call also searches the subjects in `alsoRead`. */
  searches?: boolean;
  /** The call can take minutes. It takes `signal` and `onProgress`, and a server queues it separately. */
  long?: boolean;
  /** The first argument is a file, which is the body of the request or of the response. */
  file?: 'upload' | 'download';
}

/** One declaration for each method of an interface, with a schema of what that method returns. */
export type MethodsOf<Interface> = {
  [Name in keyof Interface]: Interface[Name] extends (...args: never[]) => Promise<infer Result>
    ? Method<Result>
    : never;
};

/** A call's checked arguments, by name. */
export type InputOf<Declared extends Method, File> = {
  [Name in keyof Declared['arguments']]: z.output<Declared['arguments'][Name]>;
} & (Declared extends { options: infer Schema } ? { options: z.output<Schema> } : unknown) &
  (Declared extends { long: true } ? { options: LongRunning } : unknown) &
  (Declared extends { file: string } ? { file: File } : unknown);

/** Validates a call's arguments against its declaration, and returns its `InputOf`. */
export function parseArguments(method: Method, args: unknown[]): Record<string, unknown> {
  const input: Record<string, unknown> = method.file ? { file: args.shift() } : {};
  for (const [name, schema] of Object.entries(method.arguments ?? {}))
    input[name] = method.checksOwnArguments ? args.shift() : parseInput(schema, args.shift(), name);
  if (method.options) {
    const [options = method.optionsName ? undefined : {}] = args;
    const schema = method.long ? withLongRunning(method.options) : method.options;
    input.options = parseInput(schema, withJsonSchema(options), method.optionsName ?? 'options');
  }
  return input;
}

/** zod compiles an object's schema at its first use, so each is extended only once. */
const extended = new WeakMap<z.ZodObject, z.ZodObject>();

function withLongRunning(options: z.ZodObject): z.ZodObject {
  const schema = extended.get(options) ?? options.extend(longRunningShape);
  extended.set(options, schema);
  return schema;
}
