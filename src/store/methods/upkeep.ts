import { z } from 'zod';
import {
  type Entity,
  type EntityDetails,
  entityDetailsSchema,
  entitySchema,
} from '../../memory/records/entity.js';
import { nameSchema } from '../../memory/records/episode.js';
import {
  type Memory,
  memorySchema,
  type Page,
  pageSchema,
  type TimelineEntry,
  timelineEntrySchema,
} from '../../memory/records/memory.js';
import { type Predicate, type PredicateDefinition, predicateSchema } from '../../memory/records/predicate.js';
import type { LongRunning } from '../../memory/reports/progress.js';
import {
  type RereadReport,
  rereadReportSchema,
  type UpkeepReport,
  upkeepReportSchema,
} from '../../memory/reports/status.js';
import { timeSchema } from '../../memory/time.js';
import { ALL_SCOPES, entityTypes } from '../../memory/vocabulary.js';
import { pageShape } from '../schemas.js';
import type { MethodsOf } from './method.js';

const targetScopeSchema = nameSchema.refine((scope) => scope !== ALL_SCOPES, 'must be one scope');

const entitiesOptionsSchema = z.strictObject({
  ...pageShape,
  search: nameSchema.optional().describe('Part of a name or an alias.'),
  type: z.enum(entityTypes).optional(),
});
export type EntitiesOptions = z.input<typeof entitiesOptionsSchema>;

const timelineOptionsSchema = z.strictObject({
  ...pageShape,
  entity: nameSchema.optional(),
  after: timeSchema.optional().describe('From this time on.'),
  before: timeSchema.optional(),
});
export type TimelineOptions = z.input<typeof timelineOptionsSchema>;

const rereadOptionsSchema = z.strictObject({
  dryRun: z.boolean().optional().describe('Reports what would change, and changes nothing.'),
});
export type RereadOptions = z.input<typeof rereadOptionsSchema>;

export interface UpkeepMethods {
  /** Orders events, draws insights and folds old events into summaries. It looks only at what changed. */
  upkeep(options?: LongRunning): Promise<UpkeepReport>;
  /**
   * Extracts memories from the stored messages again, with the current engine. Memories that only an earlier engine
   * produced are retired. Anything that a person stated, corrected, confirmed or erased is left alone. An interrupted
   * run resumes.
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
  /** Merges the entity `name` into the entity `into`. If no entity has that name, it becomes an alias. */
  merge(name: string, into: string): Promise<Entity>;
  /** Undoes a merge, or drops an alias. Returns the entity that the name referred to before. */
  unmerge(name: string): Promise<Entity>;
  /** The registry: the built-in predicates and the subject's own. */
  predicates(): Promise<{ items: Predicate[] }>;
  /** Adds a predicate to the registry, or replaces the one of that name. It applies only to later statements. */
  definePredicate(definition: PredicateDefinition): Promise<Predicate>;
}

const id = nameSchema;

export const upkeepMethods = {
  timeline: {
    route: 'GET /timeline',
    access: 'read',
    tag: 'Browse',
    summary: 'List events and dated changes, the latest first',
    options: timelineOptionsSchema,
    result: pageSchema(timelineEntrySchema),
  },
  entities: {
    route: 'GET /entities',
    access: 'read',
    tag: 'Browse',
    summary: 'List the people, places and things that memories mention',
    options: entitiesOptionsSchema,
    result: pageSchema(entitySchema),
  },
  entity: {
    route: 'GET /entities/{name}',
    access: 'read',
    tag: 'Browse',
    summary: 'Read one entity, by a name or its id, with its relations',
    arguments: { name: nameSchema },
    result: entityDetailsSchema,
  },
  merge: {
    route: 'POST /entities/{name}/merge',
    access: 'write',
    tag: 'Change',
    summary: 'Make a name stand for another entity',
    arguments: { name: nameSchema, into: nameSchema },
    result: entitySchema,
    personOnly: 'merge entities',
  },
  unmerge: {
    route: 'POST /entities/{name}/unmerge',
    access: 'write',
    tag: 'Change',
    summary: 'Undo a merge, or drop an alias',
    arguments: { name: nameSchema },
    result: entitySchema,
    personOnly: 'unmerge entities',
  },
  move: {
    route: 'POST /memories/{id}/move',
    access: 'write',
    tag: 'Change',
    summary: 'Move a memory to another scope',
    arguments: { id, to: targetScopeSchema },
    result: memorySchema,
    personOnly: 'move a memory',
  },
  upkeep: {
    route: 'POST /upkeep',
    access: 'write',
    tag: 'Maintain',
    summary: 'Order events, draw insights and fold old events into summaries',
    options: z.strictObject({}),
    result: upkeepReportSchema,
    long: true,
  },
  reread: {
    route: 'POST /reread',
    access: 'write',
    tag: 'Maintain',
    summary: 'Read the stored messages again with the present engine',
    options: rereadOptionsSchema,
    result: rereadReportSchema,
    long: true,
    personOnly: 'reread messages',
  },
  predicates: {
    route: 'GET /predicates',
    access: 'read',
    tag: 'Maintain',
    summary: 'List the registry of predicates',
    result: z.object({ items: z.array(predicateSchema) }),
  },
  definePredicate: {
    route: 'POST /predicates',
    access: 'write',
    tag: 'Maintain',
    summary: 'Add a predicate, or replace the one of that name',
    options: predicateSchema,
    result: predicateSchema,
    optionsName: 'predicate',
    personOnly: 'define a predicate',
  },
} satisfies MethodsOf<UpkeepMethods>;
