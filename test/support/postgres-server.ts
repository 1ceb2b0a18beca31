import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import pg from 'pg';

/** The folder of `initdb` and `pg_ctl`. */
export const postgresPrograms = process.env.SEDIMENT_TEST_POSTGRES_BIN;

/** PostgreSQL refuses to run as root. */
const OWNER = process.getuid?.() === 0 ? { uid: 65_534, gid: 65_534 } : undefined;

export type PostgresServer = Awaited<ReturnType<typeof startPostgres>>;

/** A server of the caller's own on loopback, which it may crash. Every role but `postgres` needs a password. */
export async function startPostgres(programs: string, settings: Record<string, string | number> = {}) {
  const data = handOver(mkdtempSync(join(tmpdir(), 'sediment-postgres-')));
  const port = await freePort();
  const as = { cwd: data, ...OWNER };
  const run = (program: string, ...args: string[]) =>
    promisify(execFile)(join(programs, program), ['-D', data, ...args], as);
  await run('initdb', '-U', 'postgres', '-E', 'UTF8', '--locale=C', '--no-sync');
  writeFileSync(
    join(data, 'pg_hba.conf'),
    'host all postgres 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n',
  );
  const all = { listen_addresses: '127.0.0.1', unix_socket_directories: '', port, ...settings };
  const lines = Object.entries(all).map(([name, value]) => `${name} = '${value}'`);
  writeFileSync(
    join(data, 'postgresql.conf'),
    [readFileSync(join(data, 'postgresql.conf')), ...lines].join('\n'),
  );

  const urlOf = (database: string, user = 'postgres') => `postgres://${user}@127.0.0.1:${port}/${database}`;
  let running = false;
  let databases = 0;
  const server = {
    urlOf,
    async start() {
      await run('pg_ctl', '-l', join(data, 'log'), '-w', 'start');
      running = true;
    },
    /** As a power cut would: with no checkpoint, and no word to the clients. */
    crash() {
      if (running) execFileSync(join(programs, 'pg_ctl'), ['-D', data, '-m', 'immediate', 'stop'], as);
      running = false;
    },
    async execute(statement: string, database = 'postgres') {
      const client = new pg.Client(urlOf(database));
      await client.connect();
      return client.query(statement).finally(() => client.end());
    },
    async createDatabase(clause = '') {
      const name = `store_${++databases}`;
      await server.execute(`create database ${name} ${clause}`);
      return urlOf(name);
    },
    remove() {
      process.off('exit', server.remove);
      server.crash();
      rmSync(data, { recursive: true, force: true });
    },
  };
  process.once('exit', server.remove);
  await server.start();
  return server;
}

/** Makes a folder the server's own. */
export function handOver(folder: string): string {
  if (OWNER) chownSync(folder, OWNER.uid, OWNER.gid);
  return folder;
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}
