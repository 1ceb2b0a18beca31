import { z } from 'zod';
import type { Access } from '../../ledger/access/grant.js';
import { subjectOptionsSchema } from '../../store/schemas/subject-schemas.js';

export const SUBJECTS_PATH = '/v1/subjects';
export const CHANGES_PATH = '/v1/changes';
export const GRANT_PATH = '/v1/grant';

/** How one method of a subject's memory travels over HTTP. The routes, the document and the client all read it. */
export interface Endpoint<Result = unknown> {
  /** The verb, and the path below `/v1/subjects/{subject}`. */
  route: `${'GET' | 'POST'} /${string}`;
  access: Access;
  tag: 'Write' | 'Recall' | 'Browse' | 'Change' | 'Review' | 'Maintain';
  summary: string;
  /** The method's arguments before its options, in order. Those that the path doesn't name travel as fields. */
  arguments?: Record<string, z.ZodType>;
  /** The method's last argument, whose fields travel beside the others. */
  options?: z.ZodObject;
  result: z.ZodType<Result>;
  /** It carries someone's own words, so it matters whom "I" means, and for stored ones where they belong. */
  words?: 'stored' | 'asked';
  /** It reaches every scope, and so takes none of the subject's options. */
  wholeSubject?: boolean;
  /** It searches the subjects in `alsoRead` too. */
  searches?: boolean;
  /** It can take minutes: it waits in a line of its own, reports progress, and stops if the caller leaves. */
  long?: boolean;
  /** Its first argument is a file, which is the body of the request or of the reply. */
  file?: 'upload' | 'download';
}

/** One endpoint for each method, with a schema of what that method returns. */
export type EndpointsFor<Methods> = {
  [Name in keyof Methods]: Methods[Name] extends (...args: never[]) => Promise<infer Result>
    ? Endpoint<Result>
    : never;
};

/** Where an endpoint's input is found in a request. */
export interface Layout {
  verb: string;
  path: string;
  inPath: string[];
  fields: z.ZodObject;
  fieldsIn: 'query' | 'body';
  /** The subject's options that bear on it. They travel in the query. */
  subjectOptions: z.ZodObject;
}

export function layoutOf(endpoint: Endpoint): Layout {
  const { route, arguments: positional = {}, options, file } = endpoint;
  const [verb = '', path = ''] = route.split(' ');
  const inPath = Object.keys(positional).filter((name) => path.includes(`{${name}}`));
  const others = Object.entries(positional).filter(([name]) => !inPath.includes(name));
  return {
    verb,
    path: `${SUBJECTS_PATH}/{subject}${path}`,
    inPath,
    fields:
      options && others.length === 0
        ? options
        : z.strictObject({ ...Object.fromEntries(others), ...options?.shape }),
    fieldsIn: verb === 'GET' || file ? 'query' : 'body',
    subjectOptions: subjectOptionsOf(endpoint),
  };
}

function subjectOptionsOf({ access, words, searches, wholeSubject }: Endpoint): z.ZodObject {
  if (wholeSubject) return z.strictObject({});
  return subjectOptionsSchema.pick({
    scope: true,
    ...(searches && { alsoRead: true }),
    ...(access === 'write' && { writer: true }),
    ...(words && { speaker: true }),
    ...(words === 'stored' && { sharePersonal: true }),
  });
}
