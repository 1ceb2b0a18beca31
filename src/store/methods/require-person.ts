import { SedimentError } from '../../memory/errors.js';
import type { Workspace } from '../../workspace.js';

/** Guards what can't be held for review, and so is beyond an agent that the host doesn't trust. */
export function requirePerson({ writer }: Workspace, action: string): void {
  if (writer === 'agent')
    throw new SedimentError('forbidden', `Only a person or a trusted agent may ${action}.`);
}
