import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode, SedimentError } from '../../../memory/errors.js';
import { endpoint, HubSilence } from './hub.js';
import { modelCache } from './layout.js';

/** Long enough to cover a burst of commands, and short enough that a network's return is soon noticed. */
const REMEMBERED_MS = 5 * 60_000;

function marker(): string {
  return join(modelCache(), `.outage-${encodeURIComponent(endpoint())}`);
}

export function forgetOutage(): void {
  rmSync(marker(), { force: true });
}

/** Behind a firewall that drops packets, every command would wait out the timeout. So one waits, and tells the rest. */
export async function unlessHubIsDown<Result>(request: () => Promise<Result>): Promise<Result> {
  const noted = statSync(marker(), { throwIfNoEntry: false });
  if (noted && Math.abs(Date.now() - noted.mtimeMs) < REMEMBERED_MS) {
    throw new SedimentError('model_unavailable', readFileSync(marker(), 'utf8'));
  }
  try {
    return await request();
  } catch (error) {
    if (hasCode(error, 'model_unavailable') && error.cause instanceof HubSilence) {
      mkdirSync(modelCache(), { recursive: true });
      writeFileSync(marker(), error.message);
    }
    throw error;
  }
}
