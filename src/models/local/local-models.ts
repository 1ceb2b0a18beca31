import { availableParallelism } from 'node:os';
import { throwIfAborted } from '../../memory/errors.js';
import type { LongRunning } from '../../memory/reports/progress.js';
import type {
  Embedder,
  Embedding,
  Reader,
  Reranker,
  Tagger,
  WordPair,
  WordScores,
} from '../encoder-interfaces.js';
import type { ModelRole } from './catalog.js';
import { type FetchOptions, fetchModel } from './fetch-model.js';
import type { ModelFiles } from './model-source.js';
import { inferenceScript, WorkerPool } from './worker-pool.js';

/** A running model. It can serve the role that it was opened for. */
export interface LocalModel extends Embedder, Reader, Reranker, Tagger {
  readonly runtime: 'native' | 'wasm';
  close(): void;
}

const MAX_THREADS = 4;
const TEXTS_PER_REQUEST = 16;
/** One request at work and one waiting, so that a thread isn't idle while the main thread is busy. */
const REQUESTS_PER_THREAD = 2;
/** Less than this is done before another thread has loaded the model. */
const CHARACTERS_WORTH_A_THREAD = 10_000;
/** The same two for the selector and the comparer, which take several times as long over a text. */
const INPUTS_PER_REQUEST = 2;
const INPUTS_WORTH_A_THREAD = 12;
/** A model outlives its last store by this much, for programs that open one store after another. */
const LINGER_MS = 30_000;

/** Every store in the process shares these, by the path of the model's graph. */
const running = new Map<string, { pool: WorkerPool; users: number; linger?: NodeJS.Timeout }>();

export async function openLocalModel(
  role: ModelRole,
  name: string,
  options: FetchOptions,
): Promise<LocalModel> {
  // This throws in a bundle, which lacks the adapters too, and which no download would help.
  inferenceScript();
  const files = await fetchModel(name, options, role);
  const shared = running.get(files.graph) ?? { pool: new WorkerPool(threadCount()), users: 0 };
  running.set(files.graph, shared);
  clearTimeout(shared.linger);
  shared.users++;
  const { pool } = shared;

  const { runtime, baseline } = await start(pool, files, role).catch((error) => {
    if (--shared.users === 0) pool.release();
    throw error;
  });
  return {
    id: files.id,
    runtime,
    baseline,
    embed: (texts, purpose, options) => embedAll(pool, files, texts, purpose, options),
    tag: (inputs, options) => tagAll(pool, files, inputs, options),
    read: (question, passages) => pool.run({ task: 'read', files, question, passages }, 'urgent'),
    score: (query, passages) => pool.run({ task: 'rerank', files, query, passages }, 'urgent'),
    close() {
      if (--shared.users === 0) shared.linger = setTimeout(() => pool.release(), LINGER_MS).unref();
    },
  };
}

async function start(
  pool: WorkerPool,
  files: ModelFiles,
  role: ModelRole,
): Promise<Pick<LocalModel, 'runtime' | 'baseline'>> {
  const { runtime } = await pool.run({ task: 'load', files, role }, 'urgent');
  if (role !== 'embedder') return { runtime };
  return {
    runtime,
    baseline: files.release?.baseline ?? (await pool.run({ task: 'measure', files }, 'urgent')),
  };
}

function threadCount(): number {
  const chosen = Number.parseInt(process.env.SEDIMENT_THREADS ?? '', 10);
  return chosen > 0 ? chosen : Math.min(availableParallelism(), MAX_THREADS);
}

/** Runs many inputs a few to a request, on as many threads as they are worth. */
async function inParts<Input, Result>(
  pool: WorkerPool,
  inputs: Input[],
  run: (part: Input[]) => Promise<Result[]>,
  { size, signal, onDone }: { size: number; signal?: AbortSignal; onDone?: (done: number) => void },
): Promise<Result[]> {
  const parts: Result[][] = [];
  let next = 0;
  let done = 0;

  async function feed(): Promise<void> {
    while (next * size < inputs.length) {
      throwIfAborted(signal);
      const index = next++;
      const part = inputs.slice(index * size, next * size);
      parts[index] = await run(part);
      done += part.length;
      onDone?.(done);
    }
  }
  await Promise.all(Array.from({ length: pool.size * REQUESTS_PER_THREAD }, feed));
  return parts.flat();
}

function embedAll(
  pool: WorkerPool,
  files: ModelFiles,
  texts: string[],
  purpose: 'query' | 'document',
  { signal, onProgress }: LongRunning = {},
): Promise<Embedding[]> {
  const priority = purpose === 'query' ? 'urgent' : 'bulk';
  const grow = texts.reduce((sum, text) => sum + text.length, 0) >= CHARACTERS_WORTH_A_THREAD;
  return inParts(
    pool,
    texts,
    (part) => pool.run({ task: 'embed', files, texts: part, purpose }, priority, grow),
    {
      size: TEXTS_PER_REQUEST,
      signal,
      onDone: (done) => onProgress?.({ step: 'embed', done, total: texts.length }),
    },
  );
}

function tagAll(
  pool: WorkerPool,
  files: ModelFiles,
  inputs: WordPair[],
  { signal }: LongRunning = {},
): Promise<WordScores[]> {
  const grow = inputs.length >= INPUTS_WORTH_A_THREAD;
  return inParts(pool, inputs, (part) => pool.run({ task: 'tag', files, inputs: part }, 'bulk', grow), {
    size: INPUTS_PER_REQUEST,
    signal,
  });
}
