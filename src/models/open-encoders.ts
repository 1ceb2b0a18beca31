import { z } from 'zod';
import { hasCode, messageOf, SedimentError, throwIfAborted } from '../memory/errors.js';
import type { LongRunning } from '../memory/reports/progress.js';
import type { Embedder, Embedding, Encoders, Loaded, Reader } from './encoder-interfaces.js';
import { defaultModels, type ModelRole } from './local/catalog.js';
import type { LocalModel } from './local/local-models.js';
import {
  type AiSdkEmbeddingModel,
  isRemoteEmbedder,
  type RemoteEmbedderOptions,
  remoteEmbedder,
} from './remote/remote-embedder.js';

export interface EncoderOptions extends RemoteEmbedderOptions {
  /** A local model's name or folder, `provider:name`, an AI SDK model, your own embedder, or false for keywords only. */
  embedder?: string | Embedder | AiSdkEmbeddingModel | false;
  /** The folder of the selector's base model, or false to keep only plain first-person statements. */
  selector?: string | false;
  /** The folder of the comparer's base model, or false to compare only words and registered attributes. */
  comparer?: string | false;
  /** A model's name or folder, your own reader, or false to answer with whole sentences. */
  reader?: string | Reader | false;
  /** True for the default reranker, or a model's name or folder. Off by default. */
  reranker?: string | boolean;
  /** False uses only the models that are cached already. */
  download?: boolean;
  onProgress?: LongRunning['onProgress'];
}

const modelName = z.string().trim().min(1, 'must not be empty');

function isEmbedder(value: unknown): boolean {
  const { id, embed } = (value ?? {}) as Partial<Embedder>;
  return (
    (typeof id === 'string' && typeof embed === 'function') ||
    (typeof value === 'object' && isRemoteEmbedder(value))
  );
}

function isReader(value: unknown): boolean {
  return typeof (value as Partial<Reader> | null)?.read === 'function';
}

const trainedBase = z
  .union([modelName, z.literal(false)], { error: "must be a model's folder, or false" })
  .optional();

export const encoderOptionsSchema = z.object({
  embedder: z
    .union([modelName, z.literal(false), z.custom<Embedder | AiSdkEmbeddingModel>(isEmbedder)], {
      error:
        "must be a model's name or folder, an object with id and embed, an AI SDK embedding model, or false",
    })
    .optional(),
  embedderUrl: z.string().optional(),
  embedderKey: z.string().optional(),
  selector: trainedBase,
  comparer: trainedBase,
  reader: z
    .union([modelName, z.literal(false), z.custom<Reader>(isReader)], {
      error: "must be a model's name or folder, an object with read, or false",
    })
    .optional(),
  reranker: z
    .union([modelName, z.boolean()], { error: "must be a model's name or folder, true or false" })
    .optional(),
  download: z.boolean().optional(),
  onProgress: z
    .custom<LongRunning['onProgress']>((value) => typeof value === 'function', 'must be a function')
    .optional(),
});

type Loader<Model> = (options?: LongRunning) => Promise<Loaded<Model>>;

const WITHOUT: Record<ModelRole, string> = {
  embedder: 'Searching by keyword only',
  selector: 'Keeping only plain first-person statements, until "sediment reread" reads the rest',
  comparer: 'Noticing only changes of registered attributes',
  reader: 'Answering with whole sentences',
  reranker: 'Results are not reranked',
};

const FETCH_ADVICE = ' Run "sediment models fetch" with a connection, or give a folder that holds the model.';

/** Opening costs nothing: each model is fetched and started by its first use. */
export function openEncoders(options: EncoderOptions): Encoders {
  const {
    embedder = true,
    selector = true,
    comparer = true,
    reader = true,
    reranker = false,
    download,
  } = options;
  const opened: LocalModel[] = [];
  let closed = false;

  function local(role: ModelRole, choice: string | boolean): Loader<LocalModel> {
    if (choice === false) return async () => ({});
    const name = choice === true ? defaultModels[role] : choice;
    const slot = new ModelSlot(
      async ({ signal, onProgress = options.onProgress }) => {
        const { openLocalModel } = await import('./local/local-models.js');
        const model = await openLocalModel(role, name, { download, signal, onProgress });
        if (closed) model.close();
        else opened.push(model);
        return model;
      },
      (reason, error) =>
        `${WITHOUT[role]}: the ${role} ${name} is unavailable (${reason}).${hasCode(error, 'unavailable') ? '' : FETCH_ADVICE}`,
    );
    return (callOptions) => slot.get(callOptions);
  }

  function chooseEmbedder(): Loader<Embedder> {
    const choice = isRemoteEmbedder(embedder) ? remoteEmbedder(embedder, options) : embedder;
    if (typeof choice !== 'object') return local('embedder', choice);
    const model = checkedEmbedder(choice);
    return async () => ({ model });
  }

  return {
    embedder: chooseEmbedder(),
    selector: local('selector', selector),
    comparer: local('comparer', comparer),
    reader: typeof reader === 'object' ? async () => ({ model: reader }) : local('reader', reader),
    reranker: local('reranker', reranker),
    async close() {
      closed = true;
      for (const model of opened.splice(0)) model.close();
    },
  };
}

/** How long to wait before trying again to load a model that failed, so that offline calls stay quick. */
const RETRY_AFTER_MS = 60_000;

/** Loads a model once for any number of callers. A failure becomes a notice, unless it is the user's mistake. */
class ModelSlot<Model> {
  #loading?: Promise<Loaded<Model>>;
  #retryAt = Number.POSITIVE_INFINITY;

  constructor(
    private readonly load: (options: LongRunning) => Promise<Model>,
    private readonly describeFailure: (reason: string, error: unknown) => string,
  ) {}

  async get(options: LongRunning = {}): Promise<Loaded<Model>> {
    for (;;) {
      throwIfAborted(options.signal);
      if (!this.#loading || Date.now() >= this.#retryAt) this.#loading = this.#start(options);
      try {
        return await unlessAborted(this.#loading, options.signal);
      } catch (error) {
        // If the caller who started the load cancelled it, the loop starts it again for this one.
        if (!hasCode(error, 'aborted')) throw error;
      }
    }
  }

  async #start(options: LongRunning): Promise<Loaded<Model>> {
    this.#retryAt = Number.POSITIVE_INFINITY;
    try {
      return { model: await this.load(options) };
    } catch (error) {
      this.#retryAt = hasCode(error, 'aborted') ? 0 : Date.now() + RETRY_AFTER_MS;
      if (hasCode(error, 'aborted', 'invalid_input')) throw error;
      return { notice: this.describeFailure(messageOf(error).replace(/\.$/, ''), error) };
    }
  }
}

function unlessAborted<Result>(work: Promise<Result>, signal: AbortSignal | undefined): Promise<Result> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const leave = (): void => reject(new SedimentError('aborted', 'Cancelled.', { cause: signal.reason }));
    signal.addEventListener('abort', leave, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', leave));
  });
}

/** Far more than any real embedder has. It bounds what a faulty one can make us store. */
const MOST_DIMENSIONS = 16_000;

/** A vector this near to unit length is left as it is. */
const LENGTH_TOLERANCE = 1e-3;

/** Wraps a server's embedder or the user's own, so that it gives unit vectors or fails with a SedimentError. */
function checkedEmbedder(embedder: Embedder): Embedder {
  const { id, baseline } = embedder;
  return {
    id,
    baseline,
    async embed(texts, purpose, options = {}) {
      if (texts.length === 0) return [];
      let embeddings: Embedding[];
      try {
        embeddings = await embedder.embed(texts, purpose, options);
      } catch (cause) {
        throwIfAborted(options.signal);
        if (cause instanceof SedimentError) throw cause;
        throw new SedimentError('model_unavailable', `The embedder ${id} failed: ${messageOf(cause)}`, {
          cause,
        });
      }
      if (!areSound(embeddings, texts.length)) {
        throw new SedimentError(
          'model_output',
          `The embedder ${id} must return one { vector } for each text, all of one size (at most ${MOST_DIMENSIONS}) and finite.`,
        );
      }
      return embeddings.map((embedding) => ({ ...embedding, vector: unitLength(embedding.vector) }));
    },
  };
}

function areSound(embeddings: Embedding[], count: number): boolean {
  if (!Array.isArray(embeddings) || embeddings.length !== count) return false;
  const vectors = embeddings.map((embedding) => embedding?.vector);
  const size = vectors[0]?.length ?? 0;
  return (
    size > 0 &&
    size <= MOST_DIMENSIONS &&
    vectors.every((vector) => vector?.length === size && vector.every?.(Number.isFinite))
  );
}

function unitLength(vector: Float32Array): Float32Array {
  const length = Math.sqrt(vector.reduce((sum, value) => sum + value * value, 0));
  return length === 0 || Math.abs(length - 1) < LENGTH_TOLERANCE
    ? vector
    : vector.map((value) => value / length);
}
