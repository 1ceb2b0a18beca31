import { countMemories } from '../../lib/format.js';
import type { ResultOf } from '../../lib/types.js';

export type EntityType = ResultOf<'entity'>['type'];

/** Each type's label, and its colour in charts. */
export const ENTITY_TYPES: Record<EntityType, { label: string; series: number }> = {
  person: { label: 'Person', series: 0 },
  location: { label: 'Place', series: 1 },
  organization: { label: 'Organisation', series: 2 },
  project: { label: 'Project', series: 3 },
  other: { label: 'Other', series: -1 },
};

/** `memories` counts only the current ones. */
export function describeEntity(type: EntityType, memories: number): string {
  return `${ENTITY_TYPES[type].label} · ${memories > 0 ? countMemories(memories) : 'past only'}`;
}
