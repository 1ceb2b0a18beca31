import { randomUUID } from 'node:crypto';
import { mkdir, open, rename, rm, stat } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { sql } from 'kysely';
import { z } from 'zod';
import { messageOf, SedimentError, throwIfAborted } from '../../memory/errors.js';
import { parseInput } from '../../memory/parse-input.js';
import type { LongRunning } from '../../memory/reports/progress.js';
import type { Storage } from '../storage.js';
import { loadSqlite } from './load-sqlite.js';

export interface Backup {
  path: string;
  bytes: number;
}

const PAGES_PER_STEP = 2_000;

/** Copies a SQLite store that may be in use, as it is at one moment. The file appears whole or not at all. */
export async function backUp(
  storage: Storage,
  destination: string,
  options: LongRunning = {},
): Promise<Backup> {
  const { dialect } = storage;
  if (dialect.name !== 'sqlite') {
    throw new SedimentError(
      'invalid_input',
      'backup is for SQLite. For PostgreSQL use pg_dump, or export a subject.',
    );
  }
  const path = resolve(parseInput(z.string().min(1), destination, 'path'));
  if (await stat(path).then(Boolean, () => false)) {
    throw new SedimentError('invalid_input', `${path} exists already. A backup never replaces a file.`);
  }
  const partial = `${path}.${randomUUID()}.partial`;
  try {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await (await open(partial, 'wx', 0o600)).close();
    if (dialect.location === ':memory:') await sql`vacuum into ${partial}`.execute(storage.database);
    else await copyPages(dialect.location, partial, options);
    await rename(partial, path);
    return { path, bytes: (await stat(path)).size };
  } catch (cause) {
    await rm(partial, { force: true }).catch(() => undefined);
    if (cause instanceof SedimentError) throw cause;
    throw new SedimentError('storage_unavailable', `Can't write ${path}: ${messageOf(cause)}`, { cause });
  }
}

async function copyPages(from: string, to: string, { signal, onProgress }: LongRunning): Promise<void> {
  const source = new (loadSqlite())(from, { fileMustExist: true });
  try {
    // Without an open read, every write by another connection would start the copy again.
    source.exec('begin; select count(*) from sqlite_schema');
    await source.backup(to, {
      progress: ({ totalPages, remainingPages }) => {
        throwIfAborted(signal);
        onProgress?.({ step: 'export', done: totalPages - remainingPages, total: totalPages });
        return PAGES_PER_STEP;
      },
    });
  } finally {
    source.close();
  }
}
