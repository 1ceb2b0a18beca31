import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { sqlitePath } from './load-sqlite.js';

/** Given as text, because a script's file would be lost when an application bundles the library. */
const THREAD_SOURCE = `
  const { driver, path } = require('node:worker_threads').workerData;
  new (require(driver))(path, { timeout: 0, fileMustExist: true })
    .exec('pragma synchronous = full; pragma fullfsync = on; pragma wal_checkpoint(passive)')
    .close();`;

/** Runs a passive checkpoint in a thread of its own. Another connection must be open, or closing would end the log. */
export async function checkpointInThread(path: string): Promise<void> {
  const workerData = { driver: sqlitePath(), path };
  await once(new Worker(THREAD_SOURCE, { eval: true, execArgv: [], workerData }), 'exit');
}
