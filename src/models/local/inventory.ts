import { statSync } from 'node:fs';
import { hasCode, messageOf, SedimentError } from '../../memory/errors.js';
import type { LongRunning } from '../../memory/reports/progress.js';
import type { EncoderOptions } from '../open-encoders.js';
import { isRemoteEmbedder } from '../remote/remote-embedder.js';
import { defaultModels, type ModelRole } from './catalog.js';
import { forgetOutage } from './hub.js';
import { openLocalModel } from './local-models.js';
import { findModel, inRole, isReady } from './model-source.js';

const roles = Object.keys(defaultModels) as ModelRole[];

export interface ModelEntry {
  role: ModelRole;
  name: string;
  /** False for a role that is switched off, whose `name` is then the default. */
  used: boolean;
  state: 'ready' | 'missing' | 'remote';
  /** The size of the file that runs, once it is ready. */
  bytes?: number;
}

/** The model in each role under these options, and whether it can run without a download. */
export function listModels(options: EncoderOptions): ModelEntry[] {
  return roles.map((role): ModelEntry => {
    const choice = options[role] ?? role !== 'reranker';
    const name = typeof choice === 'string' ? choice : defaultModels[role];
    const entry = { role, name, used: choice !== false };
    if (role === 'embedder' && isRemoteEmbedder(name)) return { ...entry, state: 'remote' };
    const found = findModel(name);
    const files = found && inRole(found, role);
    if (!files || !isReady(files)) return { ...entry, state: 'missing' };
    return { ...entry, state: 'ready', bytes: statSync(files.graph).size };
  });
}

/** Fetches a model and starts it once, so that one that can't fill its role fails now and not in use. */
export async function prepareModel({ role, name }: ModelEntry, options: LongRunning): Promise<void> {
  try {
    // Whoever asks for a download is willing to wait for the hub.
    forgetOutage();
    (await openLocalModel(role, name, options)).close();
  } catch (cause) {
    if (hasCode(cause, 'aborted', 'invalid_input')) throw cause;
    throw new SedimentError('model_unavailable', `The ${role} ${name} is unavailable: ${messageOf(cause)}`, {
      cause,
    });
  }
}
