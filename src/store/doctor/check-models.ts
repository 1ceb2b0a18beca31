import { messageOf, throwIfAborted } from '../../memory/errors.js';
import type { LongRunning } from '../../memory/reports/progress.js';
import type { Check } from '../../memory/reports/status.js';
import type { Encoders, Loaded } from '../../models/encoder-interfaces.js';
import type { Role } from '../../models/local/catalog.js';
import { listModels, type ModelEntry } from '../../models/local/inventory.js';
import type { StoreOptions } from '../store-options.js';
import { check } from './check.js';
import { type OpenStore, probeExtraction } from './probe-extraction.js';

const [QUESTION, PASSAGE] = ['When does the ferry leave?', 'The ferry leaves at noon.'];
const WORDS = { first: [' The', ' ferry'], second: [' leaves'] };

const TRIALS: Record<Role, (encoders: Encoders, options: LongRunning) => Promise<unknown>> = {
  embedder: async (encoders, options) =>
    loaded(await encoders.embedder(options)).embed([PASSAGE], 'document', options),
  selector: async (encoders, options) => loaded(await encoders.selector(options)).tag([WORDS], options),
  comparer: async (encoders, options) => loaded(await encoders.comparer(options)).tag([WORDS], options),
  reader: async (encoders, options) => loaded(await encoders.reader(options)).read(QUESTION, [PASSAGE]),
  reranker: async (encoders, options) => loaded(await encoders.reranker(options)).score(QUESTION, [PASSAGE]),
};

export interface ModelHost {
  options: StoreOptions;
  encoders: Encoders;
  openStore: OpenStore;
}

/** Runs each model that is in use once. It downloads none. */
export async function checkModels(host: ModelHost, { signal }: LongRunning): Promise<Check[]> {
  const checks: Check[] = [];
  for (const model of listModels(host.options)) {
    const isCallers = typeof host.options[model.role] === 'object';
    const entry: ModelEntry = isCallers ? { ...model, name: 'Your own', state: 'remote' } : model;
    checks.push(await checkEncoder(entry, host.encoders, signal));
  }
  return [...checks, await checkLanguageModel(host, signal)];
}

async function checkEncoder(
  { role, name, used, state }: ModelEntry,
  encoders: Encoders,
  signal?: AbortSignal,
): Promise<Check> {
  if (!used) return check(role, 'ok', 'Off.');
  if (state === 'missing') {
    return check(
      role,
      'warning',
      `${name} has not been downloaded. Its first use will try to.`,
      'Run "sediment models fetch".',
    );
  }
  try {
    await TRIALS[role](encoders, { signal });
    return check(role, 'ok', `${name} runs.`);
  } catch (error) {
    throwIfAborted(signal);
    return check(role, 'failed', messageOf(error));
  }
}

async function checkLanguageModel({ options, openStore }: ModelHost, signal?: AbortSignal): Promise<Check> {
  if (options.model === undefined)
    return check('model', 'ok', 'None is set, so the local engine reads messages.');
  const { ok, detail, milliseconds, mistakes } = await probeExtraction(openStore, options, { signal });
  if (!ok) return check('model', 'failed', detail);
  if (mistakes.length > 0) {
    return check(
      'model',
      'warning',
      `It may leave worse memories than the local engine would. In a short sample it ${mistakes.join(', ')}.`,
      'Use a stronger model, or none.',
    );
  }
  return check(
    'model',
    'ok',
    `It read a sample message in ${(milliseconds / 1000).toFixed(1)} s, and kept: ${detail}`,
  );
}

function loaded<Model>({ model, notice }: Loaded<Model>): Model {
  if (model) return model;
  throw new Error(notice);
}
