import { LRUCache } from 'lru-cache';
import type { StoreInternals } from '../../store/open-store.js';

const MOST_CHARACTERS = 8_000_000;
const KEPT_MS = 10 * 60_000;

interface Step {
  /** The same at each step of a loop. */
  key: string;
  /** Those whose words the context may hold. */
  subjects: string[];
  continuesLoop: boolean;
}

/**
 * The steps of a tool loop share one context, so that the prompt they build on doesn't change. An erasure ends that,
 * whichever process made it, or else the erased words would be sent to the model again.
 */
export class KeptContexts {
  readonly #store: StoreInternals;
  readonly #kept = new LRUCache<string, { text: string; generations: string[] }>({
    maxSize: MOST_CHARACTERS,
    sizeCalculation: ({ text }) => text.length + 100,
    ttl: KEPT_MS,
    ttlAutopurge: true,
  });

  constructor(store: StoreInternals) {
    this.#store = store;
  }

  async read({ key, subjects, continuesLoop }: Step, build: () => Promise<string>): Promise<string> {
    const { gate, storage } = this.#store;
    const generations = await gate.run(() => storage.search.generations(storage.database, subjects));
    const kept = continuesLoop ? this.#kept.get(key) : undefined;
    // A subject that has had its first message since then adds a generation, and has lost nothing.
    if (kept?.generations.every((generation) => generations.includes(generation))) return kept.text;
    const text = await build();
    this.#kept.set(key, { text, generations });
    return text;
  }
}
