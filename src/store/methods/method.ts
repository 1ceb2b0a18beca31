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
  /** The arguments before the options, in order. Those that the path doesn't name travel as fields. */
  arguments?: Record<string, z.ZodType>;
  /** The handler gets the arguments unchecked, because it reports their faults in its own way. */
  checksOwnArguments?: boolean;
  /** The last argument, whose fields travel beside the others. */
  options?: z.ZodObject;
  /** What errors call the last argument, where it must be given. */
  optionsName?: string;
  result: z.ZodType<Result>;
  /** It can't be held for review, so an untrusted agent is refused with "Only a person … may" and these words. */
  personOnly?: string;
  /** It carries someone's own words, so it matters whom "I" means, and for stored ones where they belong. */
  words?: 'stored' | 'asked';
  /** It reaches every scope, and so takes none of the subject's options. */
  wholeSubject?: boolean;
  /** It searches the subjects in `alsoRead` too. */
  searches?: boolean;
  /** It can take minutes: it takes `signal` and `onProgress`, and on a server waits in a lane of its own. */
  long?: boolean;
  /** Its first argument is a file, which is the body of the request or of the reply. */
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

/** Checks a call against its declaration, and gives its `InputOf`. */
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
