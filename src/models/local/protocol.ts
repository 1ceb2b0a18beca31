import type { ErrorCode } from '../../memory/errors.js';
import type { Embedding, Span, WordPair, WordScores } from '../encoder-interfaces.js';
import type { Role } from './catalog.js';
import type { ModelFiles } from './files/model-source.js';

/** What a worker thread can be asked to do. */
export type Request = { files: ModelFiles } & (
  | { task: 'convert'; checkpoint: string }
  | { task: 'load'; role: Role }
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
  read: Span[][];
  rerank: number[];
}

/** Someone is waiting for an urgent request, so bulk work pauses for it. */
export type Priority = 'urgent' | 'bulk';

export type ToWorker = { id: number; request: Request; priority: Priority } | 'stop';

export type FromWorker =
  | { id: number; result: Results[Request['task']] }
  | { id: number; error: { code: ErrorCode; message: string } };
