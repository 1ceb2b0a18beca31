import { z } from 'zod';
import { failureOf, type HeadlessClient, jsonLines } from './headless.js';

const tokens = z.number().nullish();

const resultSchema = z.object({
  type: z.literal('result'),
  subtype: z.string(),
  is_error: z.boolean(),
  api_error_status: z.number().nullish(),
  result: z.string().nullish(),
  structured_output: z.unknown().optional(),
  usage: z
    .object({
      input_tokens: tokens,
      cache_creation_input_tokens: tokens,
      cache_read_input_tokens: tokens,
      output_tokens: tokens,
    })
    .optional(),
});

export const claudeCode: HeadlessClient = {
  command: 'claude',
  login: 'claude auth login',
  environment: {
    // Otherwise "@path" in a remembered message would attach that file, even with no tools.
    CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
    // A worker inherits this from the session whose hook started it, and this run is no part of that session.
    CLAUDECODE: undefined,
  },
  async ask({ model, system, user, schema }, runner) {
    // Safe mode leaves out hooks, MCP servers and CLAUDE.md. `--bare` would leave out the login too.
    const output = await runner.run(
      [
        ...['--print', '--safe-mode', '--no-session-persistence', '--tools', '', `--model=${model}`],
        ...['--system-prompt-file', await runner.write('system.txt', system)],
        ...['--output-format', 'json', '--json-schema', JSON.stringify(schema)],
      ],
      user,
    );
    // With the `verbose` setting, the result is the last of a list of messages.
    const last = resultSchema.safeParse(jsonLines(output.stdout).flat().at(-1)).data;
    if (!last) return failureOf(output);
    const { result, structured_output: structured, usage = {} } = last;
    if (last.is_error) return { failure: result ?? last.subtype, status: last.api_error_status ?? undefined };
    const read = [usage.input_tokens, usage.cache_creation_input_tokens, usage.cache_read_input_tokens];
    return {
      text: structured === undefined ? (result ?? '') : JSON.stringify(structured),
      inputTokens: read.reduce<number>((sum, count) => sum + (count ?? 0), 0),
      outputTokens: usage.output_tokens ?? undefined,
    };
  },
};
