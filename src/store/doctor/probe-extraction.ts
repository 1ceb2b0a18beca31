import type { LongRunning } from '../../memory/reports/progress.js';
import type { StoreOptions } from '../store-options.js';
import type { SubjectMemory } from '../subject-memory.js';

const MESSAGE = {
  role: 'user',
  name: 'Ines',
  content: 'I live in Valparaíso, and I am allergic to walnuts.',
} as const;

/** As much of `openStore` as a probe needs. It is handed in, because it is what calls the doctor. */
export type OpenStore = (
  options: StoreOptions,
) => Promise<{ subject(id: string): SubjectMemory; close(): Promise<void> }>;

export interface Probe {
  ok: boolean;
  /** What was extracted, or why nothing was. */
  detail: string;
  milliseconds: number;
}

/**
 * Has the configured engine read one fixed message in a throwaway store, which shows what a connection check can't:
 * that the model keeps to the format. Settings that are invalid throw, as they do in `openStore`.
 */
export async function probeExtraction(
  openStore: OpenStore,
  options: StoreOptions,
  { signal }: LongRunning = {},
): Promise<Probe> {
  const {
    budget: _budget,
    accept: _accept,
    decider: _decider,
    instructions: _instructions,
    ...engine
  } = options;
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
    const { paused, failedBatches, reasons } = await memory.consolidate({ signal });
    const milliseconds = Math.round(performance.now() - started);

    const claims = (await memory.list()).items.map(({ claim }) => claim);
    if (claims.length > 0) return { ok: true, detail: claims.join(' '), milliseconds };
    const refused = reasons[0] && `What the model proposed did not pass the checks: ${reasons[0].reason}`;
    const detail =
      paused?.message ??
      failedBatches[0]?.error ??
      refused ??
      'The model found nothing in a plain statement.';
    return { ok: false, detail, milliseconds };
  } finally {
    await store.close();
  }
}
