import pg from 'pg';
import { z } from 'zod';
import { SedimentError } from '../../memory/errors.js';
import { parseInput } from '../../memory/parse-input.js';

/** A password's unescaped `/`, `?` or `#` would pass the rest of it off as a host or a database, and so into messages. */
const WELL_FORMED = /^postgres(?:ql)?:\/\/[^/?#]*(?:\/[^?#@]*)?(?:\?(?![^=]*@)[^#]*)?$/i;

/** The driver verifies the server under each of these, and warns at length that it may stop. Naming it keeps it so. */
const VERIFYING_MODES = /(?<=[?&]sslmode=)(?:prefer|require|verify-ca)(?=&|$)/;

const parametersSchema = z.object({
  pool_size: z.coerce.number().int().min(1).max(1_000).default(10),
  pool_timeout: z.coerce.number().positive().default(60),
  connect_timeout: z.coerce.number().positive().default(10),
});

export interface PostgresTarget {
  url: string;
  /** With neither user nor password. */
  location: string;
  poolSize: number;
  /** For a connection that other calls are using. Generous, because the call that waits may be half done. */
  waitMs: number;
  connectMs: number;
}

export function readPostgresUrl(written: string): PostgresTarget {
  const url = written.includes('uselibpqcompat=') ? written : written.replace(VERIFYING_MODES, 'verify-full');
  const { host, port, database = '' } = resolve(url);
  const query = Object.fromEntries(new URLSearchParams(/\?(.*)/s.exec(url)?.[1]));
  const parameters = parseInput(parametersSchema, query, 'database');
  return {
    url,
    location: `postgres://${host}:${port}/${database}`,
    poolSize: parameters.pool_size,
    waitMs: parameters.pool_timeout * 1_000,
    connectMs: parameters.connect_timeout * 1_000,
  };
}

/** As the driver reads it, `PGHOST` and the like included. No error keeps its cause, which may quote the URL. */
function resolve(url: string): pg.Client {
  try {
    if (WELL_FORMED.test(url)) return new pg.Client({ connectionString: url });
  } catch (error) {
    const { path } = error as NodeJS.ErrnoException;
    if (path) throw new SedimentError('invalid_input', `database: can't read ${path}, which the URL names.`);
  }
  throw new SedimentError(
    'invalid_input',
    'database: it must look like postgres://user:password@host:5432/name. Percent-encode any / ? # or @ in the password.',
  );
}
