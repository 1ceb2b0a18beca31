import type { Access } from '../../ledger/access/grant.js';
import { parseInput } from '../../memory/parse-input.js';
import { type SubjectOptions, subjectOptionsSchema } from '../../store/schemas/subject-schemas.js';
import { queryReader } from '../api/query-string.js';
import { authorize } from '../guards/authenticate.js';
import type { HttpContext } from '../http-context.js';

const readOptions = queryReader(subjectOptionsSchema, String);

/** The subject that the path names, if the caller may have it. Its options are taken out of `query`. */
export function requestedSubject(
  context: HttpContext,
  query: URLSearchParams,
  access: Access,
): { subject: string; options: SubjectOptions } {
  const subject = context.req.param('subject') ?? '';
  authorize(context.var.grant, subject, access);
  return { subject, options: parseInput(subjectOptionsSchema, readOptions(query), 'query') };
}
