import { z } from 'zod';
import { type Grant, grantSchema } from '../../ledger/access/grant.js';
import { listSubjects } from '../../ledger/browse/list-subjects.js';
import { readFeed } from '../../ledger/feed/read-feed.js';
import { parseInput } from '../../memory/parse-input.js';
import type { Storage } from '../../storage/storage.js';
import { changesOptionsSchema } from '../../store/methods/reading.js';
import { internalsOf } from '../../store/open-store.js';
import { subjectsOptionsSchema } from '../../store/schemas.js';
import { CHANGES_PATH, GRANT_PATH, SUBJECTS_PATH } from '../api/endpoint.js';
import { queryReader, refuseLeftovers } from '../api/query-string.js';
import { callerOf, type Route } from '../http-context.js';
import type { Services } from '../services.js';

/** Reads across subjects. Each sees those that the caller's key covers. */
export function storeRoutes({ store, lanes }: Services): Route[] {
  const { gate, storage } = internalsOf(store);

  function reading<Schema extends z.ZodObject>(
    path: string,
    schema: Schema,
    read: (storage: Storage, options: z.output<Schema>, grant: Grant) => Promise<object>,
  ): Route {
    const readOptions = queryReader(schema);
    return [
      'GET',
      path,
      async (context) => {
        const query = new URL(context.req.url).searchParams;
        const options = parseInput(schema, readOptions(query), 'query');
        refuseLeftovers(query);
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
