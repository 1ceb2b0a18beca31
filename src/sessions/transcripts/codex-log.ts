import {
  type Fields,
  fields,
  joined,
  label,
  list,
  parseFields,
  text,
} from '../../formats/messages/fields.js';
import { readContent } from '../../formats/messages/read-message.js';
import { isHeadlessSession, Rollout } from '../../formats/readers/codex.js';
import type { ImportItem } from '../../formats/readers/format.js';
import { type LoggedEvent, patchedFiles, type SessionLog, type Step, todosIn } from '../transcript.js';

const CALLS = ['function_call', 'custom_tool_call', 'local_shell_call'];
const OUTPUTS = ['function_call_output', 'custom_tool_call_output'];
const EXIT_CODE = /^(?:Exit code:|Process exited with code) (-?\d+)/m;

/** What is known of one tool call. Versions of Codex log it as a call and its output, as an event, or as both. */
interface Call {
  offset: number;
  at: string | undefined;
  command?: string;
  paths?: string[];
  plan?: unknown;
  failed?: boolean;
  output?: string;
}

export class CodexLog implements SessionLog {
  readonly client = 'codex';
  readonly isHeadless: boolean;
  readonly #isDelegated: boolean;
  readonly #rollout = new Rollout();
  readonly #items: ImportItem[];
  readonly #calls = new Map<string, Call>();

  /** `header` is the file's first line, the only one that identifies the session. */
  constructor(header: Fields) {
    const session = fields(header.payload);
    this.isHeadless = isHeadlessSession(session);
    this.#isDelegated = 'subagent' in fields(session.source);
    this.#items = [...this.#rollout.read(header, '0')];
  }

  read(line: Fields, offset: number): void {
    if (offset === 0) return;
    this.#items.push(...this.#rollout.read(line, String(offset)));
    const payload = fields(line.payload);
    const record = payload.type === 'item_completed' ? fields(payload.item) : payload;
    const id = label(record.call_id) ?? label(record.id);
    const details = detailsIn(record);
    if (id && details && !this.#isDelegated)
      this.#calls.set(id, { offset, at: text(line.timestamp), ...this.#calls.get(id), ...details });
  }

  finish(): LoggedEvent[] {
    const messages = [...this.#items, ...this.#rollout.endTurn()].flatMap((item) =>
      item.type === 'entry' ? { offset: Number(item.where), event: item } : [],
    );
    const steps = [...this.#calls].flatMap(([id, call]) =>
      stepsOf(id, call).map((event) => ({ offset: call.offset, event })),
    );
    return [...messages, ...steps];
  }
}

/** What a record says of a tool call. Arguments and outputs are JSON in some versions, and plain text in others. */
function detailsIn(record: Fields): Partial<Call> | undefined {
  const type = record.type as string;
  if (CALLS.includes(type)) {
    const written = text(record.arguments) ?? text(record.input) ?? '';
    const input = { ...fields(record.action), ...parseFields(written) };
    const command = commandLine(input.cmd ?? input.command);
    const paths = patchedFiles(text(input.input) ?? command ?? written);
    if (paths.length > 0) return { paths };
    return record.name === 'update_plan' ? { plan: input.plan } : { command };
  }
  if (OUTPUTS.includes(type)) {
    const written = joined(readContent(record.output).spoken);
    const { output = written, metadata } = parseFields(written) ?? {};
    const code = fields(metadata).exit_code ?? EXIT_CODE.exec(written)?.[1];
    if (code !== undefined) return { failed: Number(code) !== 0, output: text(output) };
    return written.startsWith('apply_patch verification failed') ? { failed: true } : undefined;
  }
  if (record.status === 'declined') return { command: undefined, paths: undefined };
  if ((type === 'exec_command_end' || type === 'CommandExecution') && typeof record.exit_code === 'number') {
    const output = text(record.aggregated_output);
    return { command: commandLine(record.command), failed: record.exit_code !== 0, output };
  }
  if (type === 'patch_apply_end' || type === 'FileChange')
    return {
      paths: Object.keys(fields(record.changes)),
      failed: record.success === false || record.status === 'failed',
    };
  return undefined;
}

function stepsOf(id: string, { at, command, paths, plan, failed, output = '' }: Call): Step[] {
  if (paths) return failed ? [] : paths.map((path) => ({ type: 'edit', path, at }));
  if (plan) return [{ type: 'todos', todos: todosIn(plan, 'step'), at }];
  return command && failed !== undefined ? [{ type: 'run', id, command, failed, output, at }] : [];
}

/** Codex logs a command as a string or as an argument list, which is usually `bash -lc LINE`. */
function commandLine(command: unknown): string | undefined {
  const words = list(command).map(String);
  if (words.length === 3 && /^-(?:l?c|command)$/i.test(words[1] ?? '')) return words[2];
  return text(command) ?? text(words.join(' '));
}
