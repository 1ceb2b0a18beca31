import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { onTestFinished } from 'vitest';

const postgresUrl = process.env.SEDIMENT_TEST_POSTGRES;

/** For `describe.each(databases)('… on $name', …)`. `create` gives an empty database that lasts for one test, or until `atEnd`. */
export const databases = [
  { name: 'SQLite', create: async (atEnd) => join(scratchFolder(atEnd), 'memory.db') },
  ...(postgresUrl ? [{ name: 'PostgreSQL', create: (atEnd) => scratchSchema(postgresUrl, atEnd) }] : []),
];

export function scratchFolder(atEnd = onTestFinished) {
  const folder = mkdtempSync(join(tmpdir(), 'sediment-test-'));
  atEnd(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

async function scratchSchema(serverUrl, atEnd = onTestFinished) {
  const schema = `test_${randomUUID().replaceAll('-', '')}`;
  await execute(serverUrl, `create schema ${schema}`);
  atEnd(() => execute(serverUrl, `drop schema ${schema} cascade`));
  const url = new URL(serverUrl);
  url.searchParams.set('options', `-c search_path=${schema}`);
  return url.href;
}

async function execute(url, statement) {
  const client = new pg.Client(url);
  await client.connect();
  await client.query(statement).finally(() => client.end());
}
