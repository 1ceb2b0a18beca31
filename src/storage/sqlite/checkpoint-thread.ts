import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { sqlitePath } from './load-sqlite.js';

/** What `pragma wal_checkpoint` gives: whether it was blocked, the frames in the log, and how many of them it moved. */
export interface CheckpointResult {
  busy: number;
  log: number;
  checkpointed: number;
}

/** Given as text, because a script's file would be lost when an application bundles the library. */
const THREAD_SOURCE = `
  const { parentPort, workerData: { driver, path } } = require('node:worker_threads');
  const file = new (require(driver))(path, { timeout: 0, fileMustExist: true });
  let reply;
  try {
    file.pragma('synchronous = full');
    file.pragma('fullfsync = on');
    reply = { result: file.pragma('wal_checkpoint(passive)')[0] };
  } catch ({ message, code }) {
    reply = { error: { message, code } };
  }
  file.close();
  parentPort.postMessage(reply);`;

/** Runs a passive checkpoint in a thread of its own. Another connection must be open, or closing would end the log. */
export async function checkpointInThread(path: string): Promise<CheckpointResult> {
  const workerData = { driver: sqlitePath(), path };
  const [{ result, error }] = await once(
    new Worker(THREAD_SOURCE, { eval: true, execArgv: [], workerData }),
    'message',
  );
  if (error) throw Object.assign(new Error(error.message), error);
  return result;
}
