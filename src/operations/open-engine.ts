import type { Encoders } from '../models/encoder-interfaces.js';
import { localOperations } from './local/local-operations.js';
import type { Operations } from './operations.js';

export interface EngineOptions {
  model?: string;
}

export interface Engine {
  readonly kind: 'local' | 'model' | 'card';
  readonly operations: Operations;
  /** For steps that must not cost a language-model call. */
  readonly local: Operations;
}

export async function openEngine(_options: EngineOptions, encoders: Encoders): Promise<Engine> {
  const local = localOperations(encoders);
  return { kind: 'local', operations: local, local };
}
