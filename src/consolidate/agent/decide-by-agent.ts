import { loadCandidates, readReceipt, waitingCandidateIds } from '../../ledger/candidates.js';
import { setAside } from '../../ledger/staging.js';
import { endJob, jobsWithInput } from '../../ledger/work/jobs.js';
import { lastWaitingCandidate } from '../../ledger/work/queue.js';
import { hasCode, messageOf, SedimentError, throwIfAborted } from '../../memory/errors.js';
import { type Job, type JobResult, MAX_JOB_CANDIDATES } from '../../memory/records/review.js';
import type { LongRunning } from '../../memory/reports/progress.js';
import { estimateTokens } from '../../memory/text/tokens.js';
import type { ChatMessage, LanguageModel, ToolsReply } from '../../models/language/language-model.js';
import type { Workspace } from '../../workspace.js';
import { rereadProposal } from '../stale-proposals.js';
import type { Tally } from '../tally.js';
import { callTool } from './call-tool.js';
import { startJob, type ToolContext } from './jobs.js';
import { deciderPrompt, stagingTools, type ToolName, toolNames } from './tool-schemas.js';

/** The model must copy every id of the batch into its result, and small models get long lists wrong. */
const BATCH_SIZE = 20;

/** After this many failed jobs on one batch, its candidates are held for a person, so that later work can go on. */
const MOST_ATTEMPTS = 5;

/** Runs jobs with the store's own model on the candidates that are pending now. The caller holds the subject's lease. */
export async function decideByAgent(
  workspace: Workspace,
  model: LanguageModel,
  tally: Tally,
  { signal, onProgress }: LongRunning,
): Promise<void> {
  const last = await lastWaitingCandidate(workspace);
  for (let done = 0; ; ) {
    const job = await nextJob(workspace, last, tally);
    if (!job) return;
    onProgress?.({ step: 'decide', done, total: null });
    try {
      await runToolLoop(model, { workspace: { ...workspace, scope: job.scope }, jobId: job.id, signal }, job);
    } catch (error) {
      const isModelsFault = hasCode(error, 'model_output', 'model_truncated');
      await endJob(workspace, job.id, isModelsFault ? 'failed' : 'cancelled');
      if (!isModelsFault || !(await mayMoveOn(workspace, job))) throw error;
      tally.note([messageOf(error)]);
    } finally {
      await countOutcomes(workspace, job, tally);
    }
    done += job.input.candidate_ids.length;
  }
}

/** Proposals that went stale in earlier runs are staged afresh, for the agent to judge against memory as it is now. */
export async function rereadStale(workspace: Workspace): Promise<void> {
  const ids = await waitingCandidateIds(workspace, { statuses: ['stale'], limit: MAX_JOB_CANDIDATES });
  for (const candidate of await loadCandidates(workspace, ids)) {
    try {
      await rereadProposal(workspace, candidate, { requestId: `reread:${candidate.id}`, decider: 'agent' });
    } catch (error) {
      const settledMeanwhile = hasCode(error, 'candidate_resolved', 'not_found');
      if (!settledMeanwhile) throw error;
    }
  }
}

async function nextJob(workspace: Workspace, last: string, tally: Tally): Promise<Job | null> {
  try {
    return await startJob(workspace, {
      runner: 'host',
      limit: BATCH_SIZE,
      last,
      onScreened: (outcome) => tally.count(outcome),
    });
  } catch (error) {
    if (!hasCode(error, 'job_conflict')) throw error;
    tally.note([`Candidates wait. ${error.message}`]);
    return null;
  }
}

/**
 * Whether work can go on after a failed job: it left nothing undecided, or it has failed too often and the rest is now
 * held.
 */
async function mayMoveOn(workspace: Workspace, { input }: Job): Promise<boolean> {
  const left = (await loadCandidates(workspace, input.candidate_ids)).filter(
    ({ status }) => status === 'pending',
  );
  const failures = (await jobsWithInput(workspace, input, 'host')).filter(
    ({ status }) => status === 'failed',
  );
  if (left.length > 0 && failures.length < MOST_ATTEMPTS) return false;
  for (const { id } of left)
    await setAside(workspace, id, 'held', `The agent failed to decide it in ${MOST_ATTEMPTS} jobs.`);
  return true;
}

async function countOutcomes(workspace: Workspace, { input }: Job, tally: Tally): Promise<void> {
  for (const { id, status, holdReason } of await loadCandidates(workspace, input.candidate_ids)) {
    const receipt = await readReceipt(workspace, id);
    if (receipt) tally.count(receipt);
    else if (status !== 'pending') tally.count({ action: 'held', reason: holdReason ?? '' });
  }
}

/** Replies in a row that call no tool, and turns in a row that decide nothing, before the job is given up. */
const MOST_IDLE_REPLIES = 3;
const MOST_TURNS_WITHOUT_DECISION = 12;

/** Bounds a job's length, since a model may repeat a decision without end. It allows for reading every candidate first. */
const TURNS_PER_CANDIDATE = 6;

/** Room for the instructions and the tools' schemas. */
const FIXED_TOKENS = 2_400;

const TOOLS = toolNames.map((name) => ({
  name,
  description: stagingTools[name].description,
  inputSchema: stagingTools[name].input,
}));

const REMINDER =
  'That decided nothing. Call a tool: decide what MemoryStagingList shows, then submit the result.';

/** Lets a model work through a job with the seven tools, until it submits a result that is accepted. */
async function runToolLoop(model: LanguageModel, context: ToolContext, job: Job): Promise<JobResult> {
  const { workspace, signal } = context;
  const system = deciderPrompt(workspace.settings.language);
  const opening = fromHost(`Here is your job.\n${JSON.stringify(job.input)}`);
  const room = model.inputTokens - FIXED_TOKENS - sizeOf([opening]);
  const candidates = job.input.candidate_ids.length;
  let turns: ChatMessage[][] = [];
  let idle = 0;
  let undecidedTurns = -candidates;

  for (let left = MOST_TURNS_WITHOUT_DECISION + candidates * TURNS_PER_CANDIDATE; left > 0; left--) {
    if (turns.length > 1 && sizeOf(turns.flat()) > room) turns = [[startOver(turns.flat())]];
    const messages = [opening, ...turns.flat()];
    const reply = await model.tools({ purpose: 'decision', system, messages, tools: TOOLS, signal });

    idle = reply.toolCalls.length === 0 ? idle + 1 : 0;
    if (idle === MOST_IDLE_REPLIES) break;
    if (idle > 0) {
      // Providers refuse an empty turn.
      turns.push([...(reply.text.trim() ? [reply.message] : []), fromHost(REMINDER)]);
      continue;
    }
    const { answers, decided, result } = await runCalls(context, reply.toolCalls, room);
    if (result) return result;
    undecidedTurns = decided ? Math.min(undecidedTurns, 0) : undecidedTurns + 1;
    if (undecidedTurns === MOST_TURNS_WITHOUT_DECISION) break;
    turns.push([reply.message, answers]);
  }
  throw new SedimentError(
    'model_output',
    `${model.name} ended no job with a result. Its decisions stand, and any other candidates wait. It may not be able to use tools.`,
  );
}

async function runCalls(
  context: ToolContext,
  calls: ToolsReply['toolCalls'],
  room: number,
): Promise<{ answers: ChatMessage; decided: boolean; result?: JobResult }> {
  const content: Extract<ChatMessage, { role: 'tool' }>['content'] = [];
  let decided = false;
  let result: JobResult | undefined;
  for (const { id, name, input } of calls) {
    throwIfAborted(context.signal);
    const output = await callTool(context, name as ToolName, input);
    decided ||= 'surface_dirty' in output;
    if ('unresolved_candidate_ids' in output) result = output;
    if (result) break;
    const value = JSON.parse(
      JSON.stringify(
        sizeOf([...content, output]) > room / 2 && !('surface_dirty' in output) ? TOO_LONG : output,
      ),
    );
    content.push({ type: 'tool-result', toolCallId: id, toolName: name, output: { type: 'json', value } });
  }
  return { answers: { role: 'tool', content }, decided, result };
}

const TOO_LONG = {
  status: 'error',
  error: {
    code: 'limit_exceeded',
    message: 'The answer does not fit your context. Ask for less in one turn.',
  },
};

/**
 * A message that replaces the transcript when the window is full. Decisions are already stored, so nothing is lost. The
 * whole transcript goes, since providers refuse signed reasoning once anything before it has changed.
 */
function startOver(turns: ChatMessage[]): ChatMessage {
  const answers = turns.findLast((message) => message.role === 'tool')?.content ?? [];
  const outputs = answers.flatMap((part) =>
    part.type === 'tool-result' ? [{ [part.toolName]: part.output }] : [],
  );
  return fromHost(
    `Your earlier turns were dropped to make room. Your decisions stand. Your last calls gave:\n${JSON.stringify(outputs)}`,
  );
}

function fromHost(text: string): ChatMessage {
  return { role: 'user', content: [{ type: 'text', text }] };
}

function sizeOf(items: unknown[]): number {
  return estimateTokens(JSON.stringify(items));
}
