import { z } from 'zod';
import { entityDetailsSchema, entitySchema } from '../../../memory/records/entity.js';
import { nameSchema } from '../../../memory/records/episode.js';
import { memorySchema, pageSchema } from '../../../memory/records/memory.js';
import { predicateSchema } from '../../../memory/records/predicate.js';
import { timelineEntrySchema } from '../../../memory/records/timeline.js';
import { rereadReportSchema } from '../../../memory/reports/reread.js';
import { upkeepReportSchema } from '../../../memory/reports/status.js';
import type { UpkeepMethods } from '../../../store/methods/upkeep-methods.js';
import {
  entitiesOptionsSchema,
  rereadOptionsSchema,
  targetScopeSchema,
  timelineOptionsSchema,
} from '../../../store/schemas/upkeep-schemas.js';
import type { EndpointsFor } from '../endpoint.js';

const id = nameSchema;

export const upkeepEndpoints: EndpointsFor<UpkeepMethods> = {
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
  },
  unmerge: {
    route: 'POST /entities/{name}/unmerge',
    access: 'write',
    tag: 'Change',
    summary: 'Undo a merge, or drop an alias',
    arguments: { name: nameSchema },
    result: entitySchema,
  },
  move: {
    route: 'POST /memories/{id}/move',
    access: 'write',
    tag: 'Change',
    summary: 'Move a memory to another scope',
    arguments: { id, to: targetScopeSchema },
    result: memorySchema,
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
  },
};
