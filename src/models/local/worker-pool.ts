import { Worker } from 'node:worker_threads';
import { type ErrorCode, messageOf, SedimentError } from '../../memory/errors.js';
import type { AnswerSpan, Embedding, WordPair, WordScores } from '../encoder-interfaces.js';
import type { ModelRole } from './catalog.js';
import { ExitGate } from './exit-gate.js';
import type { ModelFiles } from './model-source.js';
import { workerScript } from './worker-script.js';

/** What a worker thread can be asked to do. */
export type Request = { files: ModelFiles } & (
  | { task: 'convert'; checkpoint: string }
  | { task: 'load'; role: ModelRole }
  | { task: 'measure' }
  | { task: 'embed'; texts: string[]; purpose: 'query' | 'document' }
  | { task: 'tag'; inputs: WordPair[] }
  | { task: 'read'; question: string; passages: string[] }
  | { task: 'rerank'; query: string; passages: string[] }
);

export interface Results {
  convert: null;
  load: { runtime: 'native' | 'wasm' };
  measure: number;
  embed: Embedding[];
  tag: WordScores[];
  read: AnswerSpan[][];
  rerank: number[];
}

/** Someone is waiting for an urgent request, so bulk work pauses for it. */
export type Priority = 'urgent' | 'bulk';

export type ToWorker = { id: number; request: Request; priority: Priority } | 'stop';

export type FromWorker =
  | { id: number; result: Results[Request['task']] }
  | { id: number; error: { code: ErrorCode; message: string } };

interface Thread {
  worker: Worker;
  waiting: Map<number, { resolve: (result: never) => void; reject: (error: Error) => void }>;
  /** Has answered once, so its model is loaded. */
  warm: boolean;
  retirement?: NodeJS.Timeout;
}

/** Each thread holds a copy of the model, so the extra ones end soon after the bulk work does. */
const EXTRA_THREAD_IDLE_MS = 5_000;

/** For this long after a query, large bulk work leaves the first thread to queries. */
const RESERVED_MS = 5_000;

const gate = new ExitGate();
process.once('exit', () => gate.close());

/** Threads that run one model. They start on demand, and keep the process alive only while they have work. */
export class WorkerPool {
  readonly #threads: Thread[] = [];
  #nextId = 0;
  #reservedUntil = 0;

  constructor(readonly size: number) {}

  /** With `grow`, another thread is started rather than queueing behind a busy one. */
  run<Task extends Request['task']>(
    request: Request & { task: Task },
    priority: Priority,
    grow = false,
  ): Promise<Results[Task]> {
    if (request.task === 'embed' && priority === 'urgent')
      this.#reservedUntil = performance.now() + RESERVED_MS;
    const thread = this.#choose(priority, grow);
    const id = this.#nextId++;
    clearTimeout(thread.retirement);
    thread.worker.ref();
    return new Promise((resolve, reject) => {
      thread.worker.postMessage({ id, request, priority } satisfies ToWorker);
      thread.waiting.set(id, { resolve, reject });
    });
  }

  /** Ends the threads once their work is done. A later request starts a new one. */
  release(): void {
    for (const thread of [...this.#threads]) this.#retire(thread);
  }

  #choose(priority: Priority, grow: boolean): Thread {
    // A query goes ahead of waiting texts, but not of the one being run, which may take ten times as long as the query.
    const isReserved =
      priority === 'bulk' && grow && this.size > 1 && performance.now() < this.#reservedUntil;
    const byLoad = this.#threads.slice(isReserved ? 1 : 0).sort((a, b) => a.waiting.size - b.waiting.size);
    const best = (priority === 'urgent' && byLoad.find((thread) => thread.warm)) || byLoad[0];
    return !best || (grow && best.waiting.size > 0 && this.#threads.length < this.size)
      ? this.#start()
      : best;
  }

  #start(): Thread {
    // The host's flags, such as --input-type or a loader, would break or slow the thread.
    const worker = new Worker(inferenceScript(), {
      execArgv: [],
      workerData: gate.memory,
    });
    const thread: Thread = { worker, waiting: new Map(), warm: false };
    worker.on('message', (reply: FromWorker) => this.#settle(thread, reply));
    worker.on('error', (error) => this.#fail(thread, error));
    worker.on('exit', (status) => this.#fail(thread, new Error(`exit status ${status}`)));
    this.#threads.push(thread);
    return thread;
  }

  #settle(thread: Thread, reply: FromWorker): void {
    const caller = thread.waiting.get(reply.id);
    thread.waiting.delete(reply.id);
    thread.warm = true;
    if ('error' in reply) caller?.reject(new SedimentError(reply.error.code, reply.error.message));
    else caller?.resolve(reply.result as never);

    if (thread.waiting.size > 0) return;
    thread.worker.unref();
    if (this.#threads.indexOf(thread) > 0) {
      thread.retirement = setTimeout(() => this.#retire(thread), EXTRA_THREAD_IDLE_MS).unref();
    }
  }

  /** Asks rather than terminates: ending a thread inside native code takes the process down. */
  #retire(thread: Thread): void {
    this.#remove(thread);
    thread.worker.postMessage('stop' satisfies ToWorker);
  }

  #fail(thread: Thread, cause: unknown): void {
    this.#remove(thread);
    const error = new SedimentError('model_unavailable', `the model's thread stopped: ${messageOf(cause)}`, {
      cause,
    });
    for (const caller of thread.waiting.values()) caller.reject(error);
    thread.waiting.clear();
  }

  #remove(thread: Thread): void {
    clearTimeout(thread.retirement);
    const index = this.#threads.indexOf(thread);
    if (index >= 0) this.#threads.splice(index, 1);
  }
}

export function inferenceScript(): string {
  return workerScript('#inference-worker', "local models don't run");
}
