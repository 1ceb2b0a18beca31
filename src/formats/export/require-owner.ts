import type { Binding } from '../../ledger/binding.js';
import { SedimentError } from '../../memory/errors.js';
import { ALL_SCOPES, GLOBAL_SCOPE } from '../../memory/vocabulary.js';

/** An export spans every scope, so a caller that is confined to one may neither make nor restore it. */
export function requireOwner({ scope }: Pick<Binding, 'scope'>, action: string): void {
  if (scope === ALL_SCOPES || scope === GLOBAL_SCOPE) return;
  throw new SedimentError(
    'forbidden',
    `${action} covers the whole subject, not the scope "${scope}". Leave the scope out.`,
  );
}
