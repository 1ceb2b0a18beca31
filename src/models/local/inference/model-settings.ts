import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { messageOf } from '../../../memory/errors.js';
import { USAGE_FILES } from '../files/layout.js';
import type { ModelFiles } from '../files/model-source.js';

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

export function readModelSettings({ name, folder, release }: ModelFiles): ModelSettings {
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
