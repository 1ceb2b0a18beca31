import { FALLBACK_NOTICE } from '../../consolidate/extraction/local-fallback.js';
import { messageOf, throwIfAborted } from '../../memory/errors.js';
import type { LongRunning } from '../../memory/reports/progress.js';
import type { Check } from '../../memory/reports/status.js';
import type { Encoders, Loaded } from '../../models/encoder-interfaces.js';
import type { ModelRole } from '../../models/local/catalog.js';
import { listModels, type ModelEntry } from '../../models/local/inventory.js';
import type { StoreOptions } from '../store-options.js';
import type { SubjectMemory } from '../subject-memory.js';

export function check(name: Check['name'], status: Check['status'], detail: string, remedy?: string): Check {
  return { name, status, detail, remedy: remedy ?? null, findings: [] };
}

const [QUESTION, PASSAGE] = ['When does the ferry leave?', 'The ferry leaves at noon.'];
const WORDS = { first: [' The', ' ferry'], second: [' leaves'] };

const TRIALS: Record<ModelRole, (encoders: Encoders, options: LongRunning) => Promise<unknown>> = {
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

const MESSAGE = {
  role: 'user',
  name: 'Ines',
  content: 'I live in Valparaíso, and I am allergic to walnuts.',
} as const;

/** A second conversation, with cases that weak models get wrong and the local engine gets right. */
const SEQUEL = [
  'I moved to Tromsø last month.',
  'My brother Rui works at Fjordline.',
  'Is Nairobi warm in June?',
].map((content) => ({ ...MESSAGE, content }));

const EXPECTED: { mistake: string; isMade(claims: string[]): boolean }[] = [
  { mistake: 'lost an allergy', isMade: (claims) => !claims.some((claim) => /walnut/i.test(claim)) },
  { mistake: 'missed a move', isMade: (claims) => !claims.some((claim) => claim.includes('Troms')) },
  {
    mistake: 'kept an old home as current',
    isMade: (claims) => claims.some((claim) => claim.includes('Valpara') && !claim.includes('Troms')),
  },
  {
    mistake: "missed a relative's job",
    isMade: (claims) => !claims.some((claim) => claim.includes('Rui') && claim.includes('Fjordline')),
  },
  {
    mistake: 'made a memory of a question',
    isMade: (claims) => claims.some((claim) => claim.includes('Nairobi')),
  },
];

/** The part of `openStore` that a probe needs. It is passed in, because importing it would make a cycle. */
export type OpenStore = (
  options: StoreOptions,
) => Promise<{ subject(id: string): SubjectMemory; close(): Promise<void> }>;

export interface Probe {
  ok: boolean;
  /** What was extracted, or why nothing was. */
  detail: string;
  milliseconds: number;
  /** What it got wrong in the whole sample, though it keeps to the format. */
  mistakes: string[];
}

/**
 * Runs the configured engine on a fixed sample in a temporary store. Unlike a connection check, this shows whether the
 * model follows the format and extracts as well as the local engine. Invalid settings throw, as in `openStore`.
 */
export async function probeExtraction(
  openStore: OpenStore,
  options: StoreOptions,
  { signal }: LongRunning = {},
): Promise<Probe> {
  // The operator's own limits and filters could reject the sample, so they are left out.
  const { budget, accept, decider, instructions, language, doubtful, ...engine } = options;
  const store = await openStore({
    ...engine,
    database: ':memory:',
    embedder: false,
    reader: false,
    download: false,
    modelRetries: 0,
  });
  try {
    const memory = store.subject('probe');
    const started = performance.now();
    await memory.add(MESSAGE);
    const { paused, failedBatches, reasons, notices } = await memory.consolidate({ signal });
    const milliseconds = Math.round(performance.now() - started);

    const readClaims = async (): Promise<string[]> => (await memory.list()).items.map(({ claim }) => claim);
    const claims = await readClaims();
    if (claims.length > 0 && !notices.includes(FALLBACK_NOTICE)) {
      await memory.add(SEQUEL);
      const second = await memory.consolidate({ signal });
      const later = await readClaims();
      const made = EXPECTED.filter(({ isMade }) => isMade(later)).map(({ mistake }) => mistake);
      const isUnusable = second.pending > 0 || second.notices.includes(FALLBACK_NOTICE);
      const mistakes = isUnusable ? ['gave no usable reply to a second batch'] : made;
      return { ok: true, detail: claims.join(' '), milliseconds, mistakes };
    }
    const refused = reasons[0] && `What the model proposed did not pass the checks: ${reasons[0].reason}`;
    const detail =
      paused?.message ??
      failedBatches[0]?.error ??
      refused ??
      'The model found nothing in a plain statement.';
    return { ok: false, detail, milliseconds, mistakes: [] };
  } finally {
    await store.close();
  }
}
