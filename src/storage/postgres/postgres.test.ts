import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { inspect } from 'node:util';
import { Kysely, PostgresDialect, sql } from 'kysely';
import pg from 'pg';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import {
  type PostgresServer,
  postgresPrograms,
  startPostgres,
} from '../../../test/support/postgres-server.js';
import { testStore, testSubject } from '../../../test/support/stores.js';
import { transact } from '../../ledger/binding.js';
import { otherNames } from '../../ledger/entity-names.js';
import { limits } from '../../memory/limits.js';
import { storeVectorsAsBytes } from '../migrations/format-2.js';
import { explainPostgres } from './postgres-connection.js';

const embedder = {
  id: 'fixed',
  embed: async (texts) => texts.map(() => ({ vector: Float32Array.of(0.6, -0.8) })),
};

async function refusal(database: string) {
  const error = await testStore({ database }).then(
    () => expect.unreachable(),
    (error) => error,
  );
  expect(inspect(error, { depth: 9 })).not.toContain('hunter');
  return `${error.code}: ${error.message}`;
}

test.each([
  'postgres://ana:12/hunter2@127.0.0.1/memory',
  'postgres://ana:12?hunter2@127.0.0.1/memory',
  'postgres://ana:12#hunter2@127.0.0.1/memory',
  'postgres://ana:hunter2@127.0.0.1:port/memory',
  'postgres:/ana:hunter2@127.0.0.1/memory',
  '"postgresql://ana:hunter2@127.0.0.1/memory"',
])('%s is refused without its password', async (url) => {
  expect(await refusal(url)).toMatch(/^invalid_input: .*must look like/);
});

test('a server that never answers is given up', async () => {
  const silent = createServer((socket) => socket.resume()).listen(0, '127.0.0.1');
  onTestFinished(() => void silent.close());
  await once(silent, 'listening');
  const url = `postgres://ana:hunter2@127.0.0.1:${silent.address().port}/memory?connect_timeout=0.1`;
  expect(await refusal(url)).toMatch(/^storage_unavailable: Can't reach .*timeout expired/);
});

test("a pooler's refusal and an unknown certificate each come with advice", () => {
  const refused = Object.assign(new pg.DatabaseError('unsupported startup parameter: options', 0, 'error'), {
    code: '08P01',
  });
  const untrusted = Object.assign(new Error('self-signed certificate'), {
    code: 'DEPTH_ZERO_SELF_SIGNED_CERT',
  });
  expect(explainPostgres(refused, 'there').message).toContain('set search_path');
  expect(explainPostgres(untrusted, 'there').message).toContain('sslrootcert=FILE');
});

describe.skipIf(!postgresPrograms)('with a server of its own', () => {
  let server: PostgresServer;
  beforeAll(async () => {
    server = await startPostgres(postgresPrograms as string, { fsync: 'off' });
    await server.execute("create role ana login password 'hunter2'");
  });
  afterAll(() => server.remove());

  test('each mistake in setting up is named', async () => {
    await server.execute('create database anas owner ana');
    expect(await refusal(server.urlOf('anas', 'ana:hunter3'))).toMatch(
      /^storage_unavailable: .*Check the user and the password/,
    );
    expect(await refusal(server.urlOf('anas', 'ana'))).toContain('needs a password');
    expect(await refusal(server.urlOf('typo', 'ana:hunter2'))).toContain('Create the database first');
    expect(await refusal(server.urlOf('postgres', 'ana:hunter2'))).toContain('must be able to create tables');
    expect(await refusal(`${server.urlOf('anas', 'ana:hunter2')}?sslmode=require`)).toContain(
      'offers no TLS',
    );
    expect(await refusal(await server.createDatabase("template template0 encoding 'LATIN1'"))).toContain(
      'UTF8',
    );

    await server.execute('create table jobs ()', 'anas');
    expect(await refusal(server.urlOf('anas', 'ana:hunter2'))).toContain('a database of its own');
    await server.execute('create schema memory authorization ana', 'anas');
    const { memory } = await testSubject({
      database: `${server.urlOf('anas', 'ana:hunter2')}?options=-c%20search_path%3Dmemory`,
    });
    expect(await memory.add('Hello')).toMatchObject({ added: 1 });
  });

  test.each(['public', '"Memory"'])(
    'a role that may create no extension keeps vectors, in the schema %s',
    async (schema) => {
      const name = new URL(await server.createDatabase('owner ana')).pathname.slice(1);
      await server.execute(
        `create schema if not exists ${schema} authorization ana; alter role ana in database ${name} set search_path = ${schema}`,
        name,
      );
      const { memory } = await testSubject({ database: server.urlOf(name, 'ana:hunter2'), embedder });
      await memory.add('Hello');
      await memory.consolidate();
      expect(await memory.recall('Greetings')).toMatchObject({ hits: [{ text: 'Hello' }], notices: [] });
      expect((await server.execute("select from pg_type where typname = 'halfvec'", name)).rowCount).toBe(0);
    },
  );

  test("pgvector's vectors become bytes, after which the extension can go", async () => {
    const url = await server.createDatabase();
    const database = new Kysely({
      dialect: new PostgresDialect({ pool: new pg.Pool({ connectionString: url }) }),
    });
    onTestFinished(() => database.destroy());
    await sql`create extension vector; create table search_vectors (vector halfvec not null);
      insert into search_vectors values ('[0,1,-1,127,-127]')`.execute(database);
    await storeVectorsAsBytes({ database, dialect: 'postgres' });
    await sql`drop extension vector`.execute(database);
    const [{ vector }] = await database.selectFrom('search_vectors').selectAll().execute();
    expect([...Int8Array.from(vector)]).toEqual([0, 1, -1, 127, -127]);
  });

  test('stores that start together migrate once and lose no write, whatever the default isolation', async () => {
    const database = `${await server.createDatabase()}?options=-c%20default_transaction_isolation%3Dserializable`;
    const stores = await Promise.all(Array.from({ length: 6 }, () => testStore({ database })));
    await Promise.all(
      stores.map((store, id) =>
        store.subject('maya').add({ id: `${id}`, role: 'user', content: 'Hello' }, { conversation: 'chat' }),
      ),
    );
    expect(await stores[0].subject('maya').status()).toMatchObject({ episodes: 6 });
  });

  test('a store says when its server is gone, and goes on when it is back', async () => {
    const { memory, workspace } = await testSubject({ database: await server.createDatabase() });
    await memory.add('Before');
    const interrupted = transact(workspace, async ({ database }) => {
      await database.deleteFrom('episodes').execute();
      server.crash();
    });
    await expect(interrupted).rejects.toMatchObject({ code: 'storage_unavailable' });
    await expect(memory.add('During')).rejects.toMatchObject({
      code: 'storage_unavailable',
      message: expect.stringContaining("Can't reach"),
    });
    await server.start();
    await memory.add('After');
    expect(await memory.status()).toMatchObject({ episodes: 2 });
  });

  test("a subject's waiting writers leave the pool to others, and a full pool refuses in time", async () => {
    const database = `${await server.createDatabase()}?pool_size=2&pool_timeout=2`;
    const { store, memory, workspace } = await testSubject({ database });
    const waiting: Promise<unknown>[] = [];
    await transact(workspace, async () => {
      waiting.push(memory.add('One'), memory.add('Two'));
      expect(await store.subject('other').add('Hello')).toMatchObject({ added: 1 });
      await workspace.database
        .connection()
        .execute(() => expect(store.subjects()).rejects.toMatchObject({ code: 'storage_busy' }));
    });
    expect(await Promise.all(waiting)).toMatchObject([{ added: 1 }, { added: 1 }]);
  });

  test('the server undoes the write of a process that has frozen', async () => {
    const database = await server.createDatabase();
    const [frozen, other] = [await testSubject({ database }), await testSubject({ database })];
    const stalled = transact(frozen.workspace, async ({ database }) => {
      const { rows } =
        await sql`select current_setting('idle_in_transaction_session_timeout') as stall`.execute(database);
      expect(rows).not.toEqual([{ stall: '0' }]);
      await sql`set local idle_in_transaction_session_timeout = 50`.execute(database);
      await other.memory.add('Hello');
    });
    await expect(stalled).rejects.toMatchObject({ code: 'storage_busy' });
    expect(await frozen.memory.status()).toMatchObject({ episodes: 1 });
  });

  test("a search's plans are kept for a small subject, and not for a large one", async () => {
    const { store, workspace } = await testSubject({
      database: `${await server.createDatabase()}?pool_size=1`,
    });
    const keptAfterSearching = async (messages: number) => {
      const memory = store.subject(`${messages}`);
      const words = (number: number) =>
        Array.from({ length: 500 }, (_, word) => `w${number}x${word}`).join(' ');
      await memory.add(
        Array.from({ length: messages }, (_, number) => ({
          role: 'user',
          content: `Porto ${words(number)}`,
        })),
      );
      expect((await memory.recall('Porto', { limit: 1 })).hits).toHaveLength(1);
      return (await sql`select name from pg_prepared_statements`.execute(workspace.database)).rows.length;
    };
    expect(await keptAfterSearching(250)).toBe(0);
    expect(await keptAfterSearching(2)).toBeGreaterThan(0);
  });

  test('no plan is kept behind a pooler, which sends a process id of its own', async () => {
    const url = new URL(await server.createDatabase());
    const port = Number(url.port);
    const relay = createServer((client) => {
      const backend = connect(port, '127.0.0.1');
      client.on('error', () => backend.destroy()).pipe(backend);
      backend.on('close', () => client.end());
      backend.on('data', (bytes) => {
        const keyData = bytes.indexOf('K\0\0\0\x0c');
        if (keyData >= 0) bytes.writeInt32BE(-1, keyData + 5);
        client.write(bytes);
      });
      backend.on('error', () => client.destroy());
    }).listen(0, '127.0.0.1');
    onTestFinished(() => void relay.close());
    await once(relay, 'listening');
    url.port = relay.address().port;
    const { memory, workspace } = await testSubject({ database: `${url}?pool_size=1` });
    await memory.add('I live in Porto.');
    expect((await memory.recall('Porto')).hits).toHaveLength(1);
    expect((await sql`select name from pg_prepared_statements`.execute(workspace.database)).rows).toEqual([]);
  });

  test("a name that can't be stored is looked up without an error", async () => {
    const { workspace } = await testSubject({ database: await server.createDatabase() });
    expect(await otherNames(workspace, ['An\0a', 'Ana\ud800'])).toEqual(new Map());
  });

  test('names and metadata of the greatest length fit its indexes', async () => {
    const noise = (length: number) =>
      String.fromCharCode(...Array.from({ length }, () => 0x4e00 + (randomBytes(2).readUInt16LE() % 0x5000)));
    const memory = (await testStore({ database: await server.createDatabase() })).subject(
      noise(limits.name),
      { scope: noise(limits.name) },
    );
    const metadata = { [noise(limits.name)]: noise(limits.metadataValue) };
    await memory.add(
      { id: noise(limits.name), role: 'user', name: noise(limits.name), content: 'I live in Porto.' },
      { conversation: noise(limits.name), metadata },
    );
    await memory.consolidate();
    expect((await memory.recall('Porto', { where: metadata })).hits).toHaveLength(1);
  });
});
