import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type * as Onnx from 'onnxruntime-web';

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
export function loadRuntime(): Runtime {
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
