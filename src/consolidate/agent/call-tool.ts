import { type ErrorCode, hasCode, SedimentError } from '../../memory/errors.js';
import { parseInput } from '../../memory/parse-input.js';
import { applyTool } from './apply-tool.js';
import { submitResult, type ToolContext } from './jobs.js';
import { listCandidates, listChanges, queryMemories, readCandidate, readMemory } from './read-tools.js';
import {
  stagingTools,
  type ToolInput,
  type ToolName,
  type ToolOutput,
  type ToolResult,
  toolNames,
} from './tool-schemas.js';

const HANDLERS: {
  [Name in ToolName]: (context: ToolContext, input: ToolInput<Name>) => Promise<ToolOutput<Name>>;
} = {
  MemoryStagingList: listCandidates,
  MemoryStagingRead: readCandidate,
  SubjektivMemoryQuery: queryMemories,
  SubjektivMemoryRead: readMemory,
  SubjektivMemoryListChanges: listChanges,
  MemoryApplyCandidate: applyTool,
  SubmitBackendJobResult: submitResult,
};

/** Errors that go back to the agent as the tool's result. A fault of the store or of a model is thrown instead. */
const AGENT_ERRORS: ErrorCode[] = [
  'invalid_input',
  'limit_exceeded',
  'not_found',
  'invalid_evidence',
  'untrusted_source',
  'needs_review',
  'change_conflict',
  'candidate_decision_conflict',
  'candidate_resolved',
  'invalid_state_transition',
  'stale_cursor',
  'job_conflict',
  'result_rejected',
];

/** The depth of the most deeply nested input field, `decision.memory.body_md`. */
const DEEPEST_FIELD = 3;

export async function callTool<Name extends ToolName>(
  context: ToolContext,
  name: Name,
  input: unknown,
): Promise<ToolResult<Name>> {
  try {
    if (!toolNames.includes(name)) {
      const message = `There is no tool ${JSON.stringify(name)}. The tools are ${toolNames.join(', ')}.`;
      throw new SedimentError('invalid_input', message);
    }
    const parsed = parseInput(stagingTools[name].input, withoutNulls(input), 'input') as ToolInput<Name>;
    return await HANDLERS[name](context, parsed);
  } catch (error) {
    if (!hasCode(error, ...AGENT_ERRORS)) throw error;
    return { status: 'error', error: { code: error.code, message: error.message } };
  }
}

/** Drops null fields. Models write null for a field that they omit, and may copy the null `body_md` of a tool's result. */
function withoutNulls(value: unknown, depth = DEEPEST_FIELD): unknown {
  if (depth === 0 || typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  const given = Object.entries(value).filter(([, field]) => field !== null);
  return Object.fromEntries(given.map(([key, field]) => [key, withoutNulls(field, depth - 1)]));
}
