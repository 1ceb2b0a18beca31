import { type Fields, text } from '../../formats/messages/fields.js';
import { SedimentError } from '../../memory/errors.js';
import { inertJson } from '../../memory/text/inert-text.js';
import type { CodingClient } from '../../memory/vocabulary.js';
import { patchedFiles, type TranscriptReader } from '../../sessions/transcript.js';
import type { HookEvent } from './hook-event.js';

/**
 * What an event means to Sediment. Context is added at `start`, `prompt` and `files`. The transcript is captured at a
 * `pause`, such as the end of a turn, and at the session's `end`.
 */
export type HookPhase = 'start' | 'prompt' | 'files' | 'pause' | 'end';

/** All that differs between the hooks of one client and another. */
export interface HookClient {
  /** The events that Sediment is installed for, by name. `timeout` is in seconds, and `matcher` chooses tools. */
  events: Record<string, { phase: HookPhase; timeout: number; matcher?: string }>;
  /** The environment variable with the project's folder, which stays the same when the agent changes directory. */
  projectVariable?: string;
  /** The user's own part of a prompt, if the client puts context in it. */
  typedIn?(prompt: string): string;
  /** The files that a tool's input names. */
  filesIn(input: Fields): string[];
  /** What to print, so that the client gives this context to its model. */
  output(context: string, event: HookEvent): string;
  readTranscript: TranscriptReader;
}

const claudeCode: HookClient = {
  events: {
    SessionStart: { phase: 'start', timeout: 15 },
    UserPromptSubmit: { phase: 'prompt', timeout: 15 },
    PostToolUse: { phase: 'files', timeout: 15, matcher: 'Read|Edit|MultiEdit|Write|NotebookEdit' },
    Stop: { phase: 'pause', timeout: 15 },
    PreCompact: { phase: 'pause', timeout: 15 },
    SessionEnd: { phase: 'end', timeout: 5 },
  },
  projectVariable: 'CLAUDE_PROJECT_DIR',
  filesIn: (input) => [input.file_path, input.notebook_path].flatMap((path) => text(path) ?? []),
  output: (additionalContext, { hook_event_name: hookEventName }) =>
    inertJson({ hookSpecificOutput: { hookEventName, additionalContext } }),
  readTranscript: async (path, cursor) =>
    (await import('../../sessions/transcripts/read-transcript.js')).readTranscript(path, cursor),
};

/** Codex has Claude Code's events, and touches files only through patches. */
const codex: HookClient = {
  ...claudeCode,
  events: {
    ...claudeCode.events,
    PostToolUse: { phase: 'files', timeout: 15, matcher: 'apply_patch' },
    // With a longer timeout, Codex prints a warning at every start.
    SessionEnd: { phase: 'end', timeout: 3 },
  },
  projectVariable: undefined,
  filesIn: (input) => patchedFiles(text(input.command) ?? text(input.input) ?? ''),
};

/**
 * `PreCompress` is left out: Gemini CLI fires it before every request, and compression doesn't shorten its transcript.
 */
const geminiCli: HookClient = {
  ...claudeCode,
  events: {
    SessionStart: { phase: 'start', timeout: 15 },
    BeforeAgent: { phase: 'prompt', timeout: 15 },
    AfterTool: { phase: 'files', timeout: 15, matcher: '^(read_file|replace|write_file)$' },
    AfterAgent: { phase: 'pause', timeout: 15 },
    SessionEnd: { phase: 'end', timeout: 5 },
  },
  projectVariable: 'GEMINI_PROJECT_DIR',
  typedIn: (prompt) => prompt.replace(/^<hook_context>[^<]*<\/hook_context>/, ''),
  readTranscript: async (path, cursor) =>
    (await import('../../sessions/transcripts/gemini-session.js')).readGeminiSession(path, cursor),
};

/** These events come from Sediment's own plugin, which takes the context as plain text. */
const opencode: HookClient = {
  events: {
    'session.start': { phase: 'start', timeout: 15 },
    'chat.message': { phase: 'prompt', timeout: 15 },
    'tool.execute.after': { phase: 'files', timeout: 15 },
    'session.idle': { phase: 'pause', timeout: 15 },
    'session.end': { phase: 'end', timeout: 15 },
  },
  filesIn: (input) => [text(input.filePath) ?? patchedFiles(text(input.patchText) ?? '')].flat(),
  output: (context) => context,
  readTranscript: async (path, cursor) =>
    (await import('../../sessions/transcripts/opencode-session.js')).readOpencodeSession(path, cursor),
};

export const HOOK_CLIENTS: Record<CodingClient, HookClient> = {
  'claude-code': claudeCode,
  codex,
  'gemini-cli': geminiCli,
  opencode,
};

export function hookClient(name = 'claude-code'): HookClient {
  if (Object.hasOwn(HOOK_CLIENTS, name)) return HOOK_CLIENTS[name as keyof typeof HOOK_CLIENTS];
  throw new SedimentError(
    'invalid_input',
    `--client: must be one of ${Object.keys(HOOK_CLIENTS).join(', ')}.`,
  );
}
