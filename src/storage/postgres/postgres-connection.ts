import type { PostgresPool, PostgresPoolClient } from 'kysely';
import pg from 'pg';
import { z } from 'zod';
import { type ErrorCode, messageOf, SedimentError } from '../../memory/errors.js';
import { parseInput } from '../../memory/parse-input.js';
import { statementName } from '../prepared-query.js';

/** A password's unescaped `/`, `?` or `#` would pass the rest of it off as a host or a database, and so into messages. */
const WELL_FORMED = /^postgres(?:ql)?:\/\/[^/?#]*(?:\/[^?#@]*)?(?:\?(?![^=]*@)[^#]*)?$/i;

/** The driver treats these as verify-full, and warns that a later version won't. So they are rewritten to that. */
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

/** How long a connection may be silent before the system asks whether its server is still there. */
const KEEP_ALIVE_MS = 10_000;

/**
 * A pool that outlives its server: broken connections are dropped, and the next call makes a new one.
 * Errors are worded here, since further up a socket's error could be any socket's.
 */
export function openPool({ url, location, poolSize, waitMs, connectMs }: PostgresTarget): PostgresPool {
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const pool = new pg.Pool({
    connectionString: url,
    fallback_application_name: 'sediment',
    types,
    max: poolSize,
    connectionTimeoutMillis: waitMs,
    // The pool would otherwise hand its own limit on to each connection.
    Client: class extends pg.Client {
      constructor(config?: pg.ClientConfig) {
        super({ ...config, connectionTimeoutMillis: connectMs });
      }
    },
    keepAlive: true,
    keepAliveInitialDelayMillis: KEEP_ALIVE_MS,
    allowExitOnIdle: true,
  });
  // Without listeners, these events would end the process. A connection's next query reports its fault.
  const faults = new WeakMap<pg.ClientBase, Error>();
  pool.on('error', () => {});
  pool.on('connect', (client) =>
    client.on('error', (error) => faults.set(client, faults.get(client) ?? error)),
  );

  function fail(cause: unknown): never {
    throw explainPostgres(cause, location);
  }

  const isDirect = new WeakMap<pg.ClientBase, boolean>();

  return {
    async connect() {
      const client = await pool.connect().catch(fail);
      // Planning a search's statements costs the server more than running them, so it keeps those that have names.
      async function run(text: string, values: unknown[]): Promise<unknown> {
        const name = statementName(text);
        if (name && !isDirect.has(client)) isDirect.set(client, await hasOwnSession(client));
        return client.query({ text, values, name: isDirect.get(client) ? name : undefined });
      }
      const query = (text: string, parameters: unknown[]): Promise<unknown> =>
        run(text, parameters).catch((error) => {
          const isFatal = error instanceof pg.DatabaseError && /^(?:57P|25P03)/.test(error.code ?? '');
          if (isFatal) faults.set(client, error);
          fail(faults.get(client) ?? error);
        });
      return { query, release: () => client.release(faults.has(client)) } as PostgresPoolClient;
    },
    end: () => pool.end(),
  };
}

/**
 * A pooler moves a client between sessions, where its prepared statements may be missing. A pooler is detected by
 * the process id that it sends on connecting, which is not that of the server's session.
 */
async function hasOwnSession(client: pg.ClientBase): Promise<boolean> {
  const { rows } = await client.query<{ pid: number }>('select pg_backend_pid() as pid');
  return 'processID' in client && rows[0]?.pid === client.processID;
}

/** A role's own setting works behind a pooler too, which `options` in the URL does not. */
const SET_SCHEMA = 'run "alter role ROLE set search_path = SCHEMA"';
const OWN_SCHEMA = `Give Sediment a database of its own, or a schema: ${SET_SCHEMA}.`;

/** Node's codes for a certificate that it can't trust, or that is another host's. */
const UNTRUSTED = /CERT|UNABLE_TO_VERIFY/;

/** By SQLSTATE, or by its first two characters. Any other is a fault of Sediment's. */
const ADVICE: Record<string, [ErrorCode, string]> = {
  '08': ['storage_unavailable', 'Try again.'],
  '25006': ['storage_unavailable', 'Connect to the primary, as a role that may write.'],
  '25P03': ['storage_busy', 'This process stalled in the middle of a write, which was undone.'],
  '28': ['storage_unavailable', 'Check the user and the password in the URL, or in PGPASSWORD.'],
  '3D000': ['storage_unavailable', 'Create the database first; Sediment creates only its tables.'],
  '3F000': ['storage_unavailable', 'Create the schema that search_path names.'],
  '40': ['storage_busy', 'Try again.'],
  '42501': ['storage_unavailable', 'The role must be able to create tables in its schema, and to use them.'],
  '42P07': ['storage_unavailable', `Another program has that name. ${OWN_SCHEMA}`],
  '53': ['storage_busy', 'Try again, or lower pool_size in the URL.'],
  '53100': ['storage_full', 'Its disk is full.'],
  '55P03': ['storage_busy', 'Another process has been writing this subject for too long. Try again.'],
  '57': ['storage_unavailable', 'Try again.'],
  '58': ['storage_unavailable', "See the server's log."],
  XX: ['storage_unavailable', "See the server's log."],
};

/** Turns an error of the driver into one that users can act on. */
export function explainPostgres(cause: unknown, location: string): unknown {
  const problem = (code: ErrorCode, message: string): SedimentError =>
    new SedimentError(code, message, { cause });
  if (cause instanceof pg.DatabaseError) {
    const { code: state = '', message } = cause;
    if (message.startsWith('unsupported startup parameter')) {
      return problem(
        'storage_unavailable',
        `${location}: ${message}. A pooler such as PgBouncer refuses "options" in the URL. To choose a schema, ${SET_SCHEMA}.`,
      );
    }
    const [code, advice] = ADVICE[state] ?? ADVICE[state.slice(0, 2)] ?? [];
    return code ? problem(code, `${location}: ${message}. ${advice}`) : cause;
  }
  // A host with several addresses fails with one error for each, and no message of its own.
  const reason = messageOf(cause instanceof AggregateError ? cause.errors[0] : cause);
  if (UNTRUSTED.test((cause as NodeJS.ErrnoException | null)?.code ?? '')) {
    return problem(
      'storage_unavailable',
      `The certificate of ${location} can't be verified (${reason}). Name its authority with sslrootcert=FILE in the URL, or encrypt without verifying with sslmode=no-verify.`,
    );
  }
  if (reason.includes('does not support SSL')) {
    return problem(
      'storage_unavailable',
      `${location} offers no TLS. Switch it on there, or put sslmode=disable in the URL.`,
    );
  }
  if (reason.startsWith('timeout exceeded')) {
    return problem(
      'storage_busy',
      `Every connection to ${location} is in use. Try again, or raise pool_size in the URL.`,
    );
  }
  if (reason.includes('password must be')) {
    return problem(
      'storage_unavailable',
      `${location} needs a password. Put it in the URL, or in PGPASSWORD.`,
    );
  }
  return problem('storage_unavailable', `Can't reach ${location} (${reason}).`);
}
