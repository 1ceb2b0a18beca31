import type { Operations } from '../../engine/operations.js';
import { limits } from '../../memory/limits.js';
import { seedPredicates } from '../../memory/records/seed-predicates.js';
import type { Draft } from '../../memory/records/statement.js';

const STRUCTURAL = new Set(
  seedPredicates.filter(({ edge }) => edge === 'structural').map(({ name }) => name),
);

/** Completes a draft with CLASSIFY and ENTITIES. What was seen in its context while extracting comes first. */
export async function enrichDraft(
  operations: Operations,
  draft: Draft,
  signal?: AbortSignal,
): Promise<Draft> {
  const text = draft.claim;
  const classified = await operations.classify({ text }, { signal });
  const { entities, relations } = await operations.entities({ text }, { signal });
  const tie = relations.find(({ type }) => type === draft.predicate && STRUCTURAL.has(type));
  return {
    ...draft,
    importance: draft.importance ?? classified.importance,
    valence: classified.emotional_valence,
    tags: (draft.tags ?? classified.tags).slice(0, limits.tags),
    concepts: classified.concepts.slice(0, limits.tags),
    mentions: draft.mentions ?? entities.slice(0, limits.mentions),
    ...(tie && { kind: 'relation', objectEntity: tie.tail }),
  };
}
