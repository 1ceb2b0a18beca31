import { randomUUID } from 'node:crypto';
import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { readModelJson } from '../inference/model.js';
import type { ModelFiles } from '../model-source.js';
import { architectureOf, type ModelConfig } from './architectures.js';
import { bertGraph } from './bert-graph.js';
import { Checkpoint } from './checkpoint.js';
import { taggerGraph } from './tagger-graph.js';

/** Turns a safetensors checkpoint into an ONNX file, which appears whole or not at all. */
export function convertCheckpoint({ name, folder, graph, adapter }: ModelFiles, path: string): void {
  const checkpoint = new Checkpoint(path);
  const trained = adapter === undefined ? undefined : new Checkpoint(adapter);
  const partial = `${graph}.${randomUUID()}.partial`;
  try {
    const converted = trained
      ? taggerGraph(checkpoint, trained)
      : bertGraph(checkpoint, architectureOf(name, readModelJson<ModelConfig>(folder, 'config.json')));
    writeFileSync(partial, Buffer.concat(converted.encode()), { flush: true });
    renameSync(partial, graph);
  } finally {
    checkpoint.close();
    trained?.close();
    rmSync(partial, { force: true });
  }
}
