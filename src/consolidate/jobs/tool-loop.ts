import { SedimentError, throwIfAborted } from '../../memory/errors.js';
import type { Job, JobResult } from '../../memory/records/review.js';
import { estimateTokens } from '../../memory/text/tokens.js';
import type { ChatMessage, LanguageModel, ToolsReply } from '../../models/language/language-model.js';
import { callTool } from '../tools/call-tool.js';
import type { ToolContext } from '../tools/tool-context.js';
import { stagingTools, type ToolName, toolNames } from '../tools/tool-schemas.js';
import { deciderPrompt } from './decider-prompt.js';

/** Replies in a row that call no tool, and turns in a row that decide nothing, before the job is given up. */
const MOST_IDLE_REPLIES = 3;
const MOST_FRUITLESS_TURNS = 12;

/** A model may read every candidate before it decides one, and may repeat a decision without end. */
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

/** Lets a model work through a job with the seven tools, until a result is sealed. */
export async function runToolLoop(model: LanguageModel, context: ToolContext, job: Job): Promise<JobResult> {
  const { workspace, signal } = context;
  const system = deciderPrompt(workspace.settings.language);
  const opening = fromHost(`Here is your job.\n${JSON.stringify(job.input)}`);
  const room = model.inputTokens - FIXED_TOKENS - sizeOf([opening]);
  const candidates = job.input.candidate_ids.length;
  let turns: ChatMessage[][] = [];
  let idle = 0;
  let fruitless = -candidates;

  for (let left = MOST_FRUITLESS_TURNS + candidates * TURNS_PER_CANDIDATE; left > 0; left--) {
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
    fruitless = decided ? Math.min(fruitless, 0) : fruitless + 1;
    if (fruitless === MOST_FRUITLESS_TURNS) break;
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
 * The store holds all that matters, so the turns can go when the window is full. They go together, since signed
 * reasoning is refused once anything before it has changed.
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
