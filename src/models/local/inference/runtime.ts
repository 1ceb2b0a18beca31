import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type * as Onnx from 'onnxruntime-web';

export interface Runtime {
  kind: 'native' | 'wasm';
  Tensor: typeof Onnx.Tensor;
  open(graph: string): Promise<Onnx.InferenceSession>;
}

const require = createRequire(import.meta.url);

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
  const { InferenceSession, Tensor, env } = require('onnxruntime-web') as typeof Onnx;
  env.wasm.numThreads = 1;
  return {
    kind: 'wasm',
    Tensor,
    open: (graph) => InferenceSession.create(readFileSync(graph), { logSeverityLevel: 4 }),
  };
}
