import { randomUUID } from 'node:crypto';
import { renameSync, rmSync, writeFileSync } from 'node:fs';
import type { ModelFiles } from '../files/model-source.js';
import { readModelJson } from '../inference/model-settings.js';
import { architectureOf, type ModelConfig } from './architectures.js';
import { bertGraph } from './bert-graph.js';
import { Checkpoint } from './checkpoint.js';

/** Turns a safetensors checkpoint into an ONNX file, which appears whole or not at all. */
export function convertCheckpoint({ name, folder, graph }: ModelFiles, path: string): void {
  const architecture = architectureOf(name, readModelJson<ModelConfig>(folder, 'config.json'));
  const checkpoint = new Checkpoint(path);
  const partial = `${graph}.${randomUUID()}.partial`;
  try {
    writeFileSync(partial, Buffer.concat(bertGraph(checkpoint, architecture).encode()), { flush: true });
    renameSync(partial, graph);
  } finally {
    checkpoint.close();
    rmSync(partial, { force: true });
  }
}
