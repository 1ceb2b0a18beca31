import type { Handler } from 'hono';
import { listSubjects } from '../../ledger/browse/list-subjects.js';
import { parseInput } from '../../memory/parse-input.js';
import { internalsOf } from '../../store/open-store.js';
import { subjectsOptionsSchema } from '../../store/schemas/subject-schemas.js';
import { queryReader, refuseLeftovers } from '../api/query-string.js';
import type { HttpEnv } from '../http-context.js';
import type { Services } from '../services.js';

const readOptions = queryReader(subjectsOptionsSchema);

/** Lists the subjects that the caller's key covers. */
export function subjectsRoute({ store, lanes }: Services): Handler<HttpEnv> {
  const { gate, storage } = internalsOf(store);
  return async (context) => {
    const query = new URL(context.req.url).searchParams;
    const options = parseInput(subjectsOptionsSchema, readOptions(query), 'query');
    refuseLeftovers(query);
    const list = () => gate.run(() => listSubjects(storage, options, context.var.grant));
    return context.json(await lanes.quick.run(context.req.raw.signal, list));
  };
}
