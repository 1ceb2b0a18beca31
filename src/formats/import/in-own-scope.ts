import { existsSync } from 'node:fs';
import { isAbsolute, win32 } from 'node:path';
import { isFromCodingAgent } from '../../memory/rules/trust.js';
import { fitName } from '../fit-name.js';
import { repositoryScope } from '../repository.js';
import type { Identified } from './identify.js';
import type { FileTally } from './tally.js';

/** Gives the entries of a coding session the scope that its hooks would have: that of the folder in which it started. */
export async function* inOwnScope(
  entries: AsyncIterable<Identified>,
  tally: FileTally,
): AsyncGenerator<Identified> {
  const scopes = new Map<string, string | undefined>();
  for await (const entry of entries) {
    const { conversation, metadata = {} } = entry;
    if (!scopes.has(conversation) && isFromCodingAgent(metadata) && typeof metadata.cwd === 'string')
      scopes.set(conversation, scopeOf(metadata.cwd, tally));
    yield { ...entry, scope: entry.scope ?? scopes.get(conversation) };
  }
}

/** A folder that is gone was most likely a project, whose rules must not show in every other. */
function scopeOf(folder: string, tally: FileTally): string | undefined {
  if (!win32.isAbsolute(folder)) return undefined;
  const scope = isAbsolute(folder) ? repositoryScope(folder) : undefined;
  if (scope !== undefined || existsSync(folder)) return scope;
  tally.warn(
    `Its folder ${JSON.stringify(folder)} is not here, so that path is its scope. --scope NAME gives it another.`,
  );
  return fitName(folder);
}
