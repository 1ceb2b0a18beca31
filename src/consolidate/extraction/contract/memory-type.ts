import type { Registry } from '../../../memory/records/predicate.js';
import type { Statement } from '../../../memory/records/statement.js';

/** How a reply may treat a stored memory. Only a property can be updated. */
export function typeOfMemory(
  { kind, predicate, objectEntity }: Statement,
  registry: Registry,
): 'property' | 'event' | 'relation' | 'rule' | 'derived' {
  const registered = registry(predicate);
  if (kind === 'rule') return 'rule';
  if (kind === 'insight' || kind === 'summary') return 'derived';
  if (registered?.edge) return 'relation';
  if (registered?.temporal || kind === 'event') return 'event';
  return objectEntity === undefined || registered ? 'property' : 'relation';
}
