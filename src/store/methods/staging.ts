import { z } from 'zod';
import {
  stagingTools,
  type ToolName,
  type ToolResult,
  toolErrorSchema,
  toolNames,
} from '../../consolidate/agent/tool-schemas.js';
import { type Candidate, candidateSchema, outcomeSchema } from '../../memory/records/candidate.js';
import { nameSchema } from '../../memory/records/episode.js';
import { type Page, pageSchema } from '../../memory/records/memory.js';
import {
  type Job,
  jobSchema,
  MAX_JOB_CANDIDATES,
  type ReviewDecision,
  type ReviewItem,
  type ReviewOutcome,
  reviewDecisionSchema,
  reviewItemSchema,
  reviewOutcomeSchema,
  waitingStatuses,
} from '../../memory/records/review.js';
import { type Surface, surfaceSchema } from '../../memory/records/surface.js';
import { intents } from '../../memory/vocabulary.js';
import { pageShape } from '../schemas.js';
import type { MethodsOf } from './method.js';
import { changeOptionsSchema, statedTextSchema } from './writing.js';

const candidatesOptionsSchema = z.strictObject({
  ...pageShape,
  statuses: z.array(z.enum(waitingStatuses)).optional().describe('All three by default.'),
});
export type CandidatesOptions = z.input<typeof candidatesOptionsSchema>;

const proposeInputSchema = changeOptionsSchema.extend({
  intent: z.enum(intents),
  text: statedTextSchema.optional().describe('The new wording, for revise.'),
});
export type ProposeInput = z.input<typeof proposeInputSchema>;

const settleOptionsSchema = changeOptionsSchema.pick({ reason: true });
export type SettleOptions = z.input<typeof settleOptionsSchema>;
const settleResultSchema = z.object({
  results: z.array(outcomeSchema).describe('One for each memory that disputed it.'),
});
export type SettleResult = z.infer<typeof settleResultSchema>;

export const startJobOptionsSchema = z.strictObject({
  limit: z.int().min(1).max(MAX_JOB_CANDIDATES).default(MAX_JOB_CANDIDATES),
});
export type StartJobOptions = z.input<typeof startJobOptionsSchema>;

export interface StagingMethods {
  /** Candidates that wait for a decision, oldest first, each with what it would replace. */
  candidates(options?: CandidatesOptions): Promise<Page<ReviewItem>>;
  /** One candidate, waiting or decided. */
  candidate(id: string): Promise<ReviewItem>;
  /**
   * Decides a candidate as a person: applies it (optionally reworded), closes it, or rereads it.
   *
   * @example
   * const [held] = (await memory.candidates({ statuses: ['held'] })).items;
   * if (held) await memory.decide(held.id, { action: 'apply' });
   */
  decide(id: string, decision: ReviewDecision): Promise<ReviewOutcome>;
  /** Ends a dispute in this memory's favour, by retracting the others. `separate` keeps both. */
  settle(id: string, options?: SettleOptions): Promise<SettleResult>;
  /** Stages a change to a memory, and leaves it to the decider. */
  propose(id: string, proposal: ProposeInput): Promise<Candidate>;
  /** The summary that an agent gets without searching. While it waits for `consolidate`, it lists current claims. */
  surface(): Promise<Surface>;
  /**
   * Starts a job of pending candidates for your own agent. Returns the open job if there is one, or null if none is
   * pending.
   */
  startJob(options?: StartJobOptions): Promise<Job | null>;
  job(id: string): Promise<Job>;
  /** Ends an open job without a result. The decisions that it made remain. */
  cancelJob(id: string): Promise<Job>;
  /** Runs one of the seven staging tools for an agent. Refusals and conflicts come back as data. */
  callTool<Name extends ToolName>(name: Name, input?: unknown): Promise<ToolResult<Name>>;
}

const id = nameSchema;

export const stagingMethods = {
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
    personOnly: 'review candidates',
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
    optionsName: 'proposal',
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
    checksOwnArguments: true,
  },
} satisfies MethodsOf<StagingMethods>;
