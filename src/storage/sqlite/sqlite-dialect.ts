import { closeSync, mkdirSync, openSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type Sqlite from 'better-sqlite3';
import {
  type LimitNode,
  SqliteAdapter,
  SqliteIntrospector,
  SqliteQueryCompiler,
  sql,
  ValueNode,
} from 'kysely';
import { jsonArrayFrom } from 'kysely/helpers/sqlite';
import { messageOf, SedimentError } from '../../memory/errors.js';
import type { Database, Dialect, Inspection, ScrubResult } from '../dialect.js';
import { Checkpointer } from './checkpointer.js';
import { loadSqlite } from './load-sqlite.js';
import { isFileError, READ_WAIT_MS, SqliteFileDriver, sqliteCode, whenFree } from './sqlite-driver.js';

const IN_MEMORY = ':memory:';

export async function openSqlite(path: string): Promise<Dialect> {
  const location = path === IN_MEMORY ? path : resolve(path);
  const file = await openFile(location);
  const checkpointer = location === IN_MEMORY ? undefined : new Checkpointer(file, location);
  const driver = new SqliteFileDriver(file, checkpointer);
  return {
    name: 'sqlite',
    location,
    kysely: {
      createDriver: () => driver,
      createAdapter: () => new SqliteAdapter(),
      createQueryCompiler: () => new QueryCompiler(),
      createIntrospector: (database) => new SqliteIntrospector(database),
    },
    tableNames: async (database) => {
      const query = sql<{
        name: string;
      }>`select name from sqlite_schema where type = 'table' and name not like 'sqlite%'`;
      return (await query.execute(database)).rows.map(({ name }) => name);
    },
    // Every transaction begins by locking the whole file.
    lock: async () => {},
    skipLocked: (query) => query,
    compareJson: (object, key, operator, bound) =>
      sql`exists (select 1 from json_each(${object}) as entry where entry.key = ${key}
        and entry.type in ${typeof bound === 'number' ? sql`('integer', 'real')` : sql`('text')`}
        and entry.atom ${sql.raw(operator)} ${bound})`,
    listed: (strings) => sql`(select value from json_each(${strings}))`,
    isAmong: (column, subquery) => sql`${column} in ${subquery}`,
    jsonRows: jsonArrayFrom as Dialect['jsonRows'],
    scrub: () => driver.withoutWrites(() => scrub(checkpointer, location)),
    now: () => sql.val(Date.now()),
    inspect,
    explain: (error) => explain(error, location),
  };
}

/** SQLite compiles a statement again on every run if its limit is a parameter, so limits are written into the text. */
class QueryCompiler extends SqliteQueryCompiler {
  protected override visitLimit(node: LimitNode): void {
    if (ValueNode.is(node.limit) && Number.isSafeInteger(node.limit.value))
      this.append(`limit ${node.limit.value}`);
    else super.visitLimit(node);
  }
}

async function openFile(location: string): Promise<Sqlite.Database> {
  const Driver = loadSqlite();
  let file: Sqlite.Database | undefined;
  try {
    if (location !== IN_MEMORY) createPrivately(location);
    const opened = new Driver(location, { timeout: READ_WAIT_MS });
    file = opened;
    await whenFree(opened, () => opened.pragma('journal_mode = wal'));
    // An acknowledged write survives a power cut, and deleted text is overwritten with zeros.
    opened.pragma('synchronous = full');
    // On macOS a plain sync stops at the drive's cache.
    opened.pragma('fullfsync = on');
    opened.pragma('secure_delete = on');
    return opened;
  } catch (cause) {
    file?.close();
    throw (
      explain(cause, location) ??
      new SedimentError('storage_unavailable', `Can't open ${location}: ${messageOf(cause)}`, { cause })
    );
  }
}

/** Memories are personal, so a new file is for its owner alone. SQLite gives the WAL the same mode. */
function createPrivately(path: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  try {
    // Exclusive, because closing any descriptor of an open database would drop this process's locks on it.
    closeSync(openSync(path, 'wx', 0o600));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
  }
}

async function scrub(checkpointer: Checkpointer | undefined, location: string): Promise<ScrubResult> {
  const pending = (cause: string): ScrubResult => ({
    pending: true,
    notices: [
      `${cause} The erased text can't be read, but its bytes are still in the store's files. Sediment clears them as soon as it can.`,
    ],
  });
  try {
    if ((await checkpointer?.scrub()) ?? true) return { pending: false, notices: [] };
    return pending('Another connection is in a long read or write.');
  } catch (error) {
    // The rows are gone already, so the caller must still get its report.
    if (!isFileError(error)) throw error;
    return pending(explain(error, location)?.message ?? `${messageOf(error)}.`);
  }
}

async function inspect(database: Database): Promise<Inspection> {
  const facts = sql<Pick<Inspection, 'version' | 'bytes'>>`
    select 'SQLite ' || sqlite_version() as version, page_count * page_size as bytes
    from pragma_page_count, pragma_page_size`;
  const integrity = sql<{ integrityCheck: string }>`pragma integrity_check(5)`;
  const [{ version, bytes } = { version: '', bytes: 0 }] = (await facts.execute(database)).rows;
  const lines = await integrity.execute(database).then(
    ({ rows }) => rows.map(({ integrityCheck }) => integrityCheck),
    (error) => (sqliteCode(error)?.startsWith('SQLITE_CORRUPT') ? [messageOf(error)] : Promise.reject(error)),
  );
  return { version, bytes, damage: lines.filter((line) => line !== 'ok'), risks: [] };
}

function explain(cause: unknown, location: string): SedimentError | undefined {
  const code = sqliteCode(cause)?.split('_')[1];
  const problem = (kind: SedimentError['code'], message: string): SedimentError =>
    new SedimentError(kind, message, { cause });
  switch (code) {
    case 'BUSY':
    case 'LOCKED':
      return problem('storage_busy', `${location} is locked by another process. Try again.`);
    case 'FULL':
      return problem('storage_full', `The disk that holds ${location} is full.`);
    case 'NOTADB':
      return problem('storage_unavailable', `${location} is not a SQLite database.`);
    case 'CORRUPT':
      return problem('storage_unavailable', `${location} is damaged. Restore it from a backup.`);
    case 'READONLY':
      return problem('storage_unavailable', `${location} is read-only.`);
    case 'CANTOPEN':
      return problem('storage_unavailable', `Can't open ${location}: it is a folder, or not yours to write.`);
    case 'IOERR':
      return problem('storage_unavailable', `Can't read or write ${location}: ${messageOf(cause)}.`);
    default:
      return undefined;
  }
}
