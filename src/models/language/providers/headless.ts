import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { SedimentError } from '../../../memory/errors.js';
import { explainFailure } from '../../remote/provider-errors.js';
import type { Connection } from './connection.js';

/** A coding agent on this machine, which is called with its user's login instead of an API key. */
export interface HeadlessClient {
  command: string;
  /** What to run in a terminal when it has no login. */
  login: string;
  environment?: Record<string, string | undefined>;
  ask(question: Question, runner: Runner): Promise<Reply>;
}

interface Question {
  model: string;
  system: string;
  user: string;
  schema: object;
}

/** Runs the client in an empty folder, so that it finds no project's instructions or settings. */
export interface Runner {
  /** Writes a file in that folder, and gives its path. */
  write(name: string, text: string): Promise<string>;
  run(args: string[], input?: string): Promise<Output>;
}

interface Output {
  stdout: string;
  stderr: string;
  failed: boolean;
}

interface Failure {
  failure: string;
  /** The HTTP status that the client's own API gave it. */
  status?: number;
}

type Reply = Failure | { text: string; inputTokens: number | undefined; outputTokens: number | undefined };

/** Above Codex's catalog of models, which is the longest thing that a client prints. */
const MAX_OUTPUT_BYTES = 32 * 2 ** 20;

const NO_LOGIN = /not logged in|\/login\b|(?:log|sign) in again/i;
const PLAN_LIMIT_REACHED = /(?:hit|reached) your .{0,20}limit|usage limit/i;

/** Runs the client once for each request. `name` is the whole of `client:model`. */
export function connectHeadless(client: HeadlessClient, name: string, model: string): Connection {
  return async ({ prompt, responseFormat, abortSignal }) => {
    const schema = responseFormat?.type === 'json' && responseFormat.schema;
    if (!schema) {
      throw new SedimentError(
        'model_denied',
        `${name} runs without tools, so it can't be the "agent" decider or serve a task card.`,
      );
    }
    const textOf = (role: string): string =>
      prompt
        .filter((message) => message.role === role)
        .flatMap(({ content }) =>
          typeof content === 'string' ? content : content.map((part) => ('text' in part ? part.text : '')),
        )
        .join('\n');
    // A prompt that began with a slash would be one of the client's commands.
    const question = { model, schema, system: textOf('system'), user: `Input:\n${textOf('user')}` };

    const folder = await mkdtemp(join(tmpdir(), 'sediment-'));
    try {
      const reply = await client.ask(question, runnerIn(folder, client, name, abortSignal));
      if ('failure' in reply) throw explain(name, client, reply);
      const { text, ...usage } = reply;
      return { content: [{ type: 'text', text }], finish: 'stop', ...usage };
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  };
}

/** The values of the lines that are JSON. A client may print notices between them. */
export function jsonLines(text: string): unknown[] {
  return text.split('\n').flatMap((line) => {
    try {
      return [JSON.parse(line)];
    } catch {
      return [];
    }
  });
}

/** The error of a client that exited without a reply, taken from its stderr. */
export function failureOf({ stderr }: Output): Failure {
  const lines = stderr.trim().split('\n');
  return { failure: lines.find((line) => /^error/i.test(line)) || lines.at(-1) || 'it gave no reply' };
}

function runnerIn(
  folder: string,
  { command, environment }: HeadlessClient,
  name: string,
  cancelSignal: AbortSignal | undefined,
): Runner {
  return {
    async write(file, text) {
      await writeFile(join(folder, file), text);
      return join(folder, file);
    },
    async run(args, input = '') {
      const { stdout, stderr, failed, code } = await execa(command, args, {
        cwd: folder,
        env: environment,
        input,
        cancelSignal,
        maxBuffer: MAX_OUTPUT_BYTES,
        reject: false,
      });
      if (code === 'ENOENT')
        throw new SedimentError('model_denied', `${name} needs the command \`${command}\` on the PATH.`);
      return { stdout, stderr, failed };
    },
  };
}

/**
 * Clients have no error code for a missing login or a plan's limit, so the message is matched. They retry by themselves,
 * so no failure is retried here.
 */
function explain(name: string, { login }: HeadlessClient, { failure, status }: Failure): SedimentError {
  if (status === 401 || NO_LOGIN.test(failure))
    return new SedimentError('model_denied', `${name} has no valid login. Run \`${login}\`.`);
  if (PLAN_LIMIT_REACHED.test(failure))
    return new SedimentError('model_denied', `${name} has reached the limit of your plan for now.`);
  return explainFailure(name, Object.assign(new Error(failure), { statusCode: status })).error;
}
