import { z } from 'zod';
import { nameSchema } from '../../memory/records/episode.js';
import type { Method } from '../../store/methods/method.js';
import { subjectOptionsSchema } from '../../store/schemas.js';

export const SUBJECTS_PATH = '/v1/subjects';
export const CHANGES_PATH = '/v1/changes';
export const GRANT_PATH = '/v1/grant';

/** Where a method's input is found in a request. */
export interface Layout {
  verb: string;
  path: string;
  inPath: string[];
  fields: z.ZodObject;
  fieldsIn: 'query' | 'body';
  /** The subject's options that bear on it. They travel in the query. */
  subjectOptions: z.ZodObject;
}

export function layoutOf(method: Method): Layout {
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
