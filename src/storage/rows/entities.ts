import type { EntityType } from '../../memory/vocabulary.js';

export interface EntityRow {
  subject: string;
  id: string;
  name: string;
  type: EntityType;
  mergedInto: string | null;
}

/** Every name of an entity, its own too. */
export interface EntityNameRow {
  subject: string;
  /** The form in which names are compared. */
  key: string;
  entityId: string;
  name: string;
}

export interface MentionRow {
  subject: string;
  entityId: string;
  memoryId: string;
}

/** A predicate that a subject adds to the seeded ones. */
export interface PredicateRow {
  subject: string;
  name: string;
  /** JSON. */
  definition: string;
}
