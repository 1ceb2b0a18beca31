import type { ToolName, ToolResult } from '../../consolidate/tools/tool-schemas.js';
import { cancelJob, requireJob } from '../../ledger/work/jobs.js';
import { parseInput } from '../../memory/parse-input.js';
import type { Candidate } from '../../memory/records/candidate.js';
import { nameSchema } from '../../memory/records/episode.js';
import type { Job } from '../../memory/records/job.js';
import type { Page } from '../../memory/records/memory.js';
import {
  type ReviewDecision,
  type ReviewItem,
  type ReviewOutcome,
  reviewDecisionSchema,
} from '../../memory/records/review.js';
import type { Surface } from '../../memory/records/surface.js';
import { readSurface } from '../../recall/read-surface.js';
import type { Workspace } from '../../workspace.js';
import {
  type CandidatesOptions,
  candidatesOptionsSchema,
  type ProposeInput,
  proposeInputSchema,
  type SettleOptions,
  type SettleResult,
  type StartJobOptions,
  settleOptionsSchema,
  startJobOptionsSchema,
} from '../schemas/staging-schemas.js';
import { requirePerson } from './require-person.js';

export interface StagingMethods {
  /** Candidates that wait for a decision, oldest first, each with what it would replace. */
  candidates(options?: CandidatesOptions): Promise<Page<ReviewItem>>;
  /** One candidate, waiting or decided. */
  candidate(id: string): Promise<ReviewItem>;
  /** A person's decision on a candidate: apply it, in other words if need be, close it, or reread it. */
  decide(id: string, decision: ReviewDecision): Promise<ReviewOutcome>;
  /** Ends a dispute in this memory's favour, by retracting the others. `separate` keeps both. */
  settle(id: string, options?: SettleOptions): Promise<SettleResult>;
  /** Stages a change to a memory, and leaves it to the decider. */
  propose(id: string, proposal: ProposeInput): Promise<Candidate>;
  /** What an agent is told unprompted. `consolidate` rebuilds it; until then, current claims stand in. */
  surface(): Promise<Surface>;
  /** Fixes a batch of pending candidates for your own agent. It gives the open job again, or null if none wait. */
  startJob(options?: StartJobOptions): Promise<Job | null>;
  job(id: string): Promise<Job>;
  /** Ends an open job without a result. Its decisions stand. */
  cancelJob(id: string): Promise<Job>;
  /** Runs one of the seven staging tools for an agent. Refusals and conflicts come back as data. */
  callTool<Name extends ToolName>(name: Name, input?: unknown): Promise<ToolResult<Name>>;
}

export function stagingMethods(workspace: Workspace): StagingMethods {
  const idOf = (id: string): string => parseInput(nameSchema, id, 'id');
  const reviewItems = () => import('../../consolidate/review/review-items.js');

  return {
    candidates: async (options = {}) =>
      (await reviewItems()).listReviewItems(
        workspace,
        parseInput(candidatesOptionsSchema, options, 'options'),
      ),
    candidate: async (id) => (await reviewItems()).readReviewItem(workspace, idOf(id)),
    async decide(id, decision) {
      requirePerson(workspace, 'review candidates');
      const { decideInReview } = await import('../../consolidate/review/decide-in-review.js');
      return decideInReview(workspace, idOf(id), parseInput(reviewDecisionSchema, decision, 'decision'));
    },
    async settle(id, options = {}) {
      const { settleDispute } = await import('../../consolidate/review/settle-dispute.js');
      const { reason } = parseInput(settleOptionsSchema, options, 'options');
      return { results: await settleDispute(workspace, idOf(id), reason) };
    },
    async propose(id, proposal) {
      const { propose } = await import('../../consolidate/deliberate/amend.js');
      return propose(workspace, idOf(id), parseInput(proposeInputSchema, proposal, 'proposal'));
    },
    async surface() {
      const { points, ...surface } = await readSurface(workspace);
      return { ...surface, points: points.map(({ memories: _memories, ...point }) => point) };
    },
    async startJob(options = {}) {
      const { startJob } = await import('../../consolidate/jobs/start-job.js');
      const { limit } = parseInput(startJobOptionsSchema, options, 'options');
      return startJob(workspace, { runner: 'caller', limit });
    },
    job: async (id) => requireJob(workspace, idOf(id)),
    cancelJob: async (id) => cancelJob(workspace, idOf(id)),
    async callTool(name, input = {}) {
      const { callTool } = await import('../../consolidate/tools/call-tool.js');
      return callTool({ workspace }, name, input);
    },
  };
}
