import type { PostgresPool, PostgresPoolClient } from 'kysely';
import pg from 'pg';
import { explainPostgres } from './postgres-errors.js';
import type { PostgresTarget } from './postgres-url.js';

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
  // Unheard, these events would end the process. A connection's next query reports its fault.
  const faults = new WeakMap<pg.ClientBase, Error>();
  pool.on('error', () => {});
  pool.on('connect', (client) =>
    client.on('error', (error) => faults.set(client, faults.get(client) ?? error)),
  );

  function fail(cause: unknown): never {
    throw explainPostgres(cause, location);
  }

  return {
    async connect() {
      const client = await pool.connect().catch(fail);
      const query = (text: string, parameters: unknown[]): Promise<unknown> =>
        client.query(text, parameters).catch((error) => {
          const isFatal = error instanceof pg.DatabaseError && /^(?:57P|25P03)/.test(error.code ?? '');
          if (isFatal) faults.set(client, error);
          fail(faults.get(client) ?? error);
        });
      return { query, release: () => client.release(faults.has(client)) } as PostgresPoolClient;
    },
    end: () => pool.end(),
  };
}
