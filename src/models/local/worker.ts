import { setImmediate as nextTurn } from 'node:timers/promises';
import { parentPort, workerData } from 'node:worker_threads';
import { messageOf, SedimentError } from '../../memory/errors.js';
import { ExitGate } from './exit-gate.js';
import { type LoadedModel, loadModel, requireRole } from './inference/model.js';
import { embedText, measureBaseline, readSpans, scorePair, tagWords } from './inference/tasks.js';
import type { FromWorker, Priority, Request, Results, ToWorker } from './worker-pool.js';

const port = parentPort;
if (!port) throw new Error('This module is the entry point of a worker thread.');

const queues: Record<Priority, Promise<void>> = { urgent: Promise.resolve(), bulk: Promise.resolve() };
let loading: Promise<LoadedModel> | undefined;

port.on('message', async (message: ToWorker) => {
  if (message === 'stop') {
    await Promise.all(Object.values(queues));
    await loading?.then((model) => model.release(), ignoreFailedLoad);
    return port.close();
  }
  const { id, request, priority } = message;
  queues[priority] = queues[priority].then(async () => port.postMessage(await reply(id, request, priority)));
});

/** Each request that needed the model has been told already. */
function ignoreFailedLoad(): void {}

async function reply(id: number, request: Request, priority: Priority): Promise<FromWorker> {
  try {
    return { id, result: await perform(request, priority) };
  } catch (error) {
    const code = error instanceof SedimentError ? error.code : 'model_unavailable';
    return { id, error: { code, message: messageOf(error) } };
  }
}

async function perform(request: Request, priority: Priority): Promise<Results[Request['task']]> {
  if (request.task === 'convert') {
    const { convertCheckpoint } = await import('./convert/convert-checkpoint.js');
    convertCheckpoint(request.files, request.checkpoint);
    return null;
  }
  loading ??= loadModel(request.files, new ExitGate(workerData));
  const model = await loading;
  switch (request.task) {
    case 'load':
      requireRole(model, request.role);
      return { runtime: model.runtime };
    case 'measure':
      return measureBaseline(model);
    case 'embed':
      return oneByOne(request.texts, priority, (text) => embedText(model, text, request.purpose));
    case 'tag':
      return oneByOne(request.inputs, priority, (input) => tagWords(model, input));
    case 'read':
      return oneByOne(request.passages, priority, (passage) => readSpans(model, request.question, passage));
    case 'rerank':
      return oneByOne(request.passages, priority, (passage) => scorePair(model, request.query, passage));
  }
}

/**
 * Texts are never batched: quantized models scale their activations per run, so a text's result would depend on
 * its neighbours, and on a CPU padding costs more than batching saves.
 */
async function oneByOne<Text, Result>(
  texts: Text[],
  priority: Priority,
  run: (text: Text) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const text of texts) {
    if (priority === 'bulk') {
      await nextTurn();
      await queues.urgent;
    }
    results.push(await run(text));
  }
  return results;
}
