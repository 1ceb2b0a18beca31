import { z } from 'zod';
import { asOwner } from '../../ledger/binding.js';
import { readTimeline } from '../../ledger/browse/read-timeline.js';
import { mergeEntity, unmergeEntity } from '../../ledger/entities/edit-entities.js';
import { listEntities, readEntityDetails, requireEntity } from '../../ledger/entities/read-entities.js';
import { definePredicate, listPredicates } from '../../ledger/predicates.js';
import { requireMemory } from '../../ledger/records/read-memories.js';
import { parseInput } from '../../memory/parse-input.js';
import type { Entity, EntityDetails } from '../../memory/records/entity.js';
import { nameSchema } from '../../memory/records/episode.js';
import type { Memory, Page } from '../../memory/records/memory.js';
import { type Predicate, type PredicateDefinition, predicateSchema } from '../../memory/records/predicate.js';
import type { TimelineEntry } from '../../memory/records/timeline.js';
import type { LongRunning } from '../../memory/reports/progress.js';
import type { RereadReport } from '../../memory/reports/reread.js';
import type { UpkeepReport } from '../../memory/reports/status.js';
import { toMs } from '../../memory/time.js';
import type { Workspace } from '../../workspace.js';
import { longRunningShape } from '../schemas/shared-schemas.js';
import {
  type EntitiesOptions,
  entitiesOptionsSchema,
  type RereadOptions,
  rereadOptionsSchema,
  type TimelineOptions,
  targetScopeSchema,
  timelineOptionsSchema,
} from '../schemas/upkeep-schemas.js';
import { requirePerson } from './require-person.js';

export interface UpkeepMethods {
  /** Orders events, draws insights and folds old events into summaries. It looks only at what changed. */
  upkeep(options?: LongRunning): Promise<UpkeepReport>;
  /**
   * Reads the stored messages again with the present engine. It retires what an earlier engine extracted and this one
   * wouldn't, and leaves alone what a person stated, corrected, confirmed or erased. An interrupted run resumes.
   *
   * @example
   * const { changes } = await memory.reread({ dryRun: true });
   */
  reread(options?: RereadOptions & LongRunning): Promise<RereadReport>;
  /** Moves a memory, with its earlier and later values, to another scope. Its id stays. */
  move(id: string, to: string): Promise<Memory>;
  /** Events and dated changes, the latest first. */
  timeline(options?: TimelineOptions): Promise<Page<TimelineEntry>>;
  /** The people, places and things that memories mention, the most mentioned first. */
  entities(options?: EntitiesOptions): Promise<Page<Entity>>;
  /** One entity, by a name or its id, with its relations and neighbours. */
  entity(name: string): Promise<EntityDetails>;
  /** Makes `name` stand for the entity `into`. A name that no entity bears becomes an alias. */
  merge(name: string, into: string): Promise<Entity>;
  /** Undoes a merge, or drops an alias. Gives the entity that the name stood for. */
  unmerge(name: string): Promise<Entity>;
  /** The registry: the built-in predicates and the subject's own. */
  predicates(): Promise<{ items: Predicate[] }>;
  /** Adds a predicate to the registry, or replaces the one of that name. It governs what is said from now on. */
  definePredicate(definition: PredicateDefinition): Promise<Predicate>;
}

export function upkeepMethods(workspace: Workspace): UpkeepMethods {
  return {
    async upkeep(options = {}) {
      const parsed = parseInput(z.strictObject(longRunningShape), options, 'options');
      return (await import('../../consolidate/upkeep/upkeep.js')).upkeep(workspace, parsed);
    },
    async reread(options = {}) {
      requirePerson(workspace, 'reread messages');
      const parsed = parseInput(rereadOptionsSchema.extend(longRunningShape), options, 'options');
      return (await import('../../consolidate/reread-messages.js')).rereadMessages(workspace, parsed);
    },
    async move(id, to) {
      requirePerson(workspace, 'move a memory');
      const { move } = await import('../../consolidate/move.js');
      await move(workspace, parseInput(nameSchema, id, 'id'), parseInput(targetScopeSchema, to, 'to'));
      return requireMemory(asOwner(workspace), id);
    },
    async timeline(options = {}) {
      const { after, before, ...filter } = parseInput(timelineOptionsSchema, options, 'options');
      return readTimeline(workspace, { ...filter, after: toMs(after), before: toMs(before) });
    },
    entities: async (options = {}) =>
      listEntities(workspace, parseInput(entitiesOptionsSchema, options, 'options')),
    entity: async (name) => readEntityDetails(workspace, parseInput(nameSchema, name, 'name')),
    async merge(name, into) {
      requirePerson(workspace, 'merge entities');
      await mergeEntity(
        workspace,
        parseInput(nameSchema, name, 'name'),
        parseInput(nameSchema, into, 'into'),
      );
      return requireEntity(workspace, into);
    },
    async unmerge(name) {
      requirePerson(workspace, 'unmerge entities');
      return requireEntity(
        asOwner(workspace),
        await unmergeEntity(workspace, parseInput(nameSchema, name, 'name')),
      );
    },
    predicates: async () => ({ items: await listPredicates(workspace) }),
    async definePredicate(definition) {
      requirePerson(workspace, 'define a predicate');
      const predicate = parseInput(predicateSchema, definition, 'predicate');
      await definePredicate(workspace, predicate);
      return predicate;
    },
  };
}
