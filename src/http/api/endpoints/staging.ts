import { z } from 'zod';
import { stagingTools, toolErrorSchema, toolNames } from '../../../consolidate/tools/tool-schemas.js';
import { candidateSchema } from '../../../memory/records/candidate.js';
import { nameSchema } from '../../../memory/records/episode.js';
import { jobSchema } from '../../../memory/records/job.js';
import { pageSchema } from '../../../memory/records/memory.js';
import {
  reviewDecisionSchema,
  reviewItemSchema,
  reviewOutcomeSchema,
} from '../../../memory/records/review.js';
import { surfaceSchema } from '../../../memory/records/surface.js';
import type { StagingMethods } from '../../../store/methods/staging-methods.js';
import {
  candidatesOptionsSchema,
  proposeInputSchema,
  settleOptionsSchema,
  settleResultSchema,
  startJobOptionsSchema,
} from '../../../store/schemas/staging-schemas.js';
import type { EndpointsFor } from '../endpoint.js';

const id = nameSchema;

export const stagingEndpoints: EndpointsFor<StagingMethods> = {
  surface: {
    route: 'GET /surface',
    access: 'read',
    tag: 'Recall',
    summary: 'Read what an agent is told unprompted',
    result: surfaceSchema,
  },
  candidates: {
    route: 'GET /candidates',
    access: 'read',
    tag: 'Review',
    summary: 'List the candidates that wait, each with what it would replace',
    options: candidatesOptionsSchema,
    result: pageSchema(reviewItemSchema),
  },
  candidate: {
    route: 'GET /candidates/{id}',
    access: 'read',
    tag: 'Review',
    summary: 'Read one candidate',
    arguments: { id },
    result: reviewItemSchema,
  },
  decide: {
    route: 'POST /candidates/{id}/decide',
    access: 'write',
    tag: 'Review',
    summary: 'Apply, close or reread a candidate',
    arguments: { id, decision: reviewDecisionSchema },
    result: reviewOutcomeSchema,
  },
  settle: {
    route: 'POST /memories/{id}/settle',
    access: 'write',
    tag: 'Review',
    summary: "End a dispute in this memory's favour",
    arguments: { id },
    options: settleOptionsSchema,
    result: settleResultSchema,
  },
  propose: {
    route: 'POST /memories/{id}/propose',
    access: 'write',
    tag: 'Review',
    summary: 'Stage a change, and leave it to the decider',
    arguments: { id },
    options: proposeInputSchema,
    result: candidateSchema,
    words: 'stored',
  },
  startJob: {
    route: 'POST /jobs',
    access: 'write',
    tag: 'Review',
    summary: 'Fix a batch of candidates for your own agent',
    options: startJobOptionsSchema,
    result: jobSchema.nullable(),
  },
  job: {
    route: 'GET /jobs/{id}',
    access: 'read',
    tag: 'Review',
    summary: 'Read a job',
    arguments: { id },
    result: jobSchema,
  },
  cancelJob: {
    route: 'POST /jobs/{id}/cancel',
    access: 'write',
    tag: 'Review',
    summary: 'End an open job without a result',
    arguments: { id },
    result: jobSchema,
  },
  callTool: {
    route: 'POST /tools/{name}',
    access: 'write',
    tag: 'Review',
    summary: 'Run one of the seven staging tools. Its refusals and conflicts come back as data',
    arguments: {
      name: nameSchema.meta({ examples: toolNames }),
      input: z.unknown().optional().describe("The tool's input."),
    },
    result: z.union([...Object.values(stagingTools).map(({ output }) => output), toolErrorSchema]),
  },
};
