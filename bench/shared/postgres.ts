import { type PostgresServer, postgresPrograms, startPostgres } from '../../test/support/postgres-server.js';
import type { Benchmark, Settings } from './benchmark.js';

export const POSTGRES_FLAG: NonNullable<Benchmark['flags']> = {
  postgres: {
    value: 'DIR',
    help: "PostgreSQL's programs, to start a server with (or SEDIMENT_TEST_POSTGRES_BIN)",
  },
};

/** A server with PostgreSQL's default settings, which is removed when the benchmark ends. */
export function ownPostgres(settings: Settings): Promise<PostgresServer> {
  const programs = settings.text('postgres') ?? postgresPrograms;
  if (programs) return startPostgres(programs);
  throw new Error(
    'Give --postgres DIR, the folder of initdb and pg_ctl. .ci/postgres.sh shows how to install them.',
  );
}
