import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

export const CHECKPOINT = 'model.safetensors';

/** Where a model keeps its weights, in order of preference. */
export const WEIGHT_FILES = [
  'onnx/model_quantized.onnx',
  'model_quantized.onnx',
  CHECKPOINT,
  'onnx/model.onnx',
  'model.onnx',
];

export const REQUIRED_FILES = ['config.json', 'tokenizer.json'];

/** How sentence-transformers says that an embedder is to be used. */
export const USAGE_FILES = {
  pooling: '1_Pooling/config.json',
  length: 'sentence_bert_config.json',
  prompts: 'config_sentence_transformers.json',
} as const;

/** Raised whenever the converter's output changes, so that graphs and vectors are made again. */
export const CONVERSION = 'q1';

/** The folder that holds downloaded and converted models. */
export function modelCache(): string {
  const { SEDIMENT_CACHE } = process.env;
  return join(SEDIMENT_CACHE ? resolve(SEDIMENT_CACHE) : join(userCache(), 'sediment'), 'models');
}

function userCache(): string {
  const { XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  if (XDG_CACHE_HOME) return XDG_CACHE_HOME;
  if (process.platform === 'win32' && LOCALAPPDATA) return LOCALAPPDATA;
  return join(homedir(), process.platform === 'darwin' ? 'Library/Caches' : '.cache');
}
