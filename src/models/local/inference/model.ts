import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import type * as Onnx from 'onnxruntime-web';
import { messageOf, SedimentError } from '../../../memory/errors.js';
import { type ModelRole, USAGE_FILES } from '../catalog.js';
import type { ExitGate } from '../exit-gate.js';
import type { ModelFiles } from '../model-source.js';
import {
  asTrained,
  createTokenizer,
  type Sequence,
  type Tokenizer,
  type TokenizerDefinition,
} from './tokenizer.js';

/** The outputs that each role reads, named as in models exported from transformers. */
const OUTPUTS = {
  embedder: ['last_hidden_state'],
  reader: ['start_logits', 'end_logits'],
  reranker: ['logits'],
  selector: ['inside'],
  comparer: ['relation'],
} as const satisfies Record<ModelRole, string[]>;

export interface LoadedModel extends ModelSettings {
  name: string;
  runtime: Runtime['kind'];
  tokenizer: Tokenizer;
  outputs: readonly string[];
  run(sequence: Sequence): Promise<(output: string) => Float32Array>;
  release(): Promise<void>;
}

export async function loadModel(files: ModelFiles, gate: ExitGate): Promise<LoadedModel> {
  const { kind, Tensor, open } = await gate.pass(loadRuntime);
  const session = await gate.pass(() => open(files.graph));
  const definition = readModelJson<TokenizerDefinition>(files.folder, 'tokenizer.json');
  return {
    ...readModelSettings(files),
    name: files.name,
    runtime: kind,
    tokenizer: createTokenizer(files.adapter ? asTrained(definition) : definition),
    outputs: session.outputNames,
    async run({ ids, types }) {
      const inputs: Record<string, number[]> = { input_ids: ids, token_type_ids: types };
      const feeds = session.inputNames.map((name) => {
        // The only other input is the attention mask, and an unpadded text is all ones.
        const values = inputs[name] ?? ids.map(() => 1);
        return [name, new Tensor('int64', BigInt64Array.from(values, BigInt), [1, ids.length])];
      });
      const results = await gate.pass(() => session.run(Object.fromEntries(feeds)));
      return (output) => results[output]?.data as Float32Array;
    },
    release: () => gate.pass(() => session.release()),
  };
}

export function requireRole({ name, outputs }: LoadedModel, role: ModelRole): void {
  const missing = OUTPUTS[role].find((output) => !outputs.includes(output));
  if (!missing) return;
  throw new SedimentError(
    'invalid_input',
    `The model "${name}" can't be the ${role}: it gives ${outputs.join(' and ')}, not ${missing}.`,
  );
}

export interface Runtime {
  kind: 'native' | 'wasm';
  Tensor: typeof Onnx.Tensor;
  open(graph: string): Promise<Onnx.InferenceSession>;
}

const require = createRequire(import.meta.url);

/**
 * How long a WebAssembly function runs before V8 optimises it. At the default, V8 optimises the runtime's loading
 * code too, which triples the cost of a cold start and doubles resident memory. The hot loops pass this at once.
 */
const TIERING_BUDGET = 200_000_000;

/** The native runtime when it is installed and loads here, else WebAssembly. SEDIMENT_RUNTIME forces one. */
function loadRuntime(): Runtime {
  const forced = process.env.SEDIMENT_RUNTIME;
  if (forced === 'wasm') return wasmRuntime();
  try {
    return nativeRuntime();
  } catch (error) {
    if (forced === 'native') throw error;
    return wasmRuntime();
  }
}

// One thread per session: several sessions side by side embed faster than one session on several threads.
function nativeRuntime(): Runtime {
  const { InferenceSession, Tensor } = require('onnxruntime-node') as typeof Onnx;
  const options = { intraOpNumThreads: 1, interOpNumThreads: 1, logSeverityLevel: 4 } as const;
  return { kind: 'native', Tensor, open: (graph) => InferenceSession.create(graph, options) };
}

function wasmRuntime(): Runtime {
  (require('node:v8') as typeof import('node:v8')).setFlagsFromString(
    `--wasm-tiering-budget=${TIERING_BUDGET}`,
  );
  const { InferenceSession, Tensor, env } = require('onnxruntime-web') as typeof Onnx;
  env.wasm.numThreads = 1;
  return {
    kind: 'wasm',
    Tensor,
    open: (graph) => InferenceSession.create(readFileSync(graph), { logSeverityLevel: 4 }),
  };
}

export interface ModelSettings {
  maxTokens: number;
  pooling: 'mean' | 'first';
  prefixes: { query: string; document: string };
}

const MAX_TOKENS = 512;

/** Reads one of a model's JSON files. One that is absent reads as empty. */
export function readModelJson<Content>(folder: string, file: string): Partial<Content> {
  const path = join(folder, file);
  if (!existsSync(path)) return {};
  try {
    return JSON.parse(readFileSync(path, 'utf8').replace(/^\uFEFF/, ''));
  } catch (error) {
    throw new Error(`${path} can't be read: ${messageOf(error)}`, { cause: error });
  }
}

function readModelSettings({ name, folder, release }: ModelFiles): ModelSettings {
  const config = readModelJson<{ max_position_embeddings: number }>(folder, 'config.json');
  const { max_seq_length } = readModelJson<{ max_seq_length: number }>(folder, USAGE_FILES.length);
  const pooling = readModelJson<{ pooling_mode_cls_token: boolean }>(folder, USAGE_FILES.pooling);
  const { prompts } = readModelJson<{ prompts: Record<string, string> }>(folder, USAGE_FILES.prompts);
  // The E5 family needs these prefixes, and says so only in its model cards.
  const isE5 = /(^|[-_])e5[-_]/i.test(basename(name));
  return {
    maxTokens: Math.min(
      release?.maxTokens ?? max_seq_length ?? MAX_TOKENS,
      config.max_position_embeddings ?? MAX_TOKENS,
      MAX_TOKENS,
    ),
    pooling: pooling.pooling_mode_cls_token ? 'first' : 'mean',
    prefixes: {
      query: prompts?.query || (isE5 ? 'query: ' : ''),
      document: prompts?.document || prompts?.passage || (isE5 ? 'passage: ' : ''),
    },
  };
}
