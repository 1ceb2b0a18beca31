import { type Fields, fields, joined, label, list, text } from '../../formats/messages/fields.js';
import { readContent } from '../../formats/messages/read-message.js';
import { isHeadlessLine, readClaudeCodeLine } from '../../formats/readers/claude-code.js';
import { isOpen, type LoggedEvent, type SessionLog, type Step, todosIn } from '../transcript.js';

const EDITING_TOOLS = ['Edit', 'MultiEdit', 'Write', 'NotebookEdit'];

/** Claude Code reports these as errors, but the command was refused or interrupted and did not fail. */
const NOT_RUN =
  /^(?:The user doesn't want|Permission |<tool_use_error>|Command running in background)|\[Request interrupted by user/;

interface Call {
  id: string;
  name: string;
  input: Fields;
  offset: number;
  at: string | undefined;
  result?: { isError: boolean; output: string; wasRefused: boolean };
}

export class ClaudeCodeLog implements SessionLog {
  readonly client = 'claude-code';
  isHeadless = false;
  readonly #messages: LoggedEvent[] = [];
  readonly #calls = new Map<string, Call>();

  read(line: Fields, offset: number): void {
    // The latest line decides, since a person can resume what a program began.
    if (typeof line.entrypoint === 'string') this.isHeadless = isHeadlessLine(line);
    for (const item of readClaudeCodeLine(line, ''))
      if (item.type === 'entry') this.#messages.push({ offset, event: item });
    if (line.isSidechain === true) return;

    for (const [index, part] of list(fields(line.message).content).map(fields).entries()) {
      if (part.type === 'tool_use') {
        const id = label(part.id) ?? `${offset}.${index}`;
        const [name, input, at] = [text(part.name) ?? '', fields(part.input), text(line.timestamp)];
        if (!this.#calls.has(id)) this.#calls.set(id, { id, name, input, offset, at });
      }
      const call = part.type === 'tool_result' && this.#calls.get(label(part.tool_use_id) ?? '');
      if (!call) continue;
      const output = joined(readContent(part.content).spoken);
      const wasRefused = line.toolDenialKind !== undefined || NOT_RUN.test(output);
      call.result = { isError: part.is_error === true, output, wasRefused };
    }
  }

  finish(): LoggedEvent[] {
    const steps = [...this.#calls.values()].flatMap((call) => {
      const event = stepOf(call);
      return event ? { offset: call.offset, event } : [];
    });
    return [...this.#messages, ...steps];
  }
}

function stepOf({ id, name, input, at, result }: Call): Step | undefined {
  if (result?.wasRefused) return undefined;
  const command = text(input.command);
  if ((name === 'Bash' || name === 'PowerShell') && command && result)
    return { type: 'run', id, command, failed: result.isError, output: result.output, at };
  if (result?.isError) return undefined;

  const path = text(input.file_path) ?? text(input.notebook_path);
  if (EDITING_TOOLS.includes(name) && path) return { type: 'edit', path, at };
  if (name === 'TodoWrite') return { type: 'todos', todos: todosIn(input.todos, 'content'), at };
  const task = name === 'TaskCreate' ? /#(\d+)/.exec(result?.output ?? '')?.[1] : label(input.taskId);
  if ((name === 'TaskCreate' || name === 'TaskUpdate') && task)
    return { type: 'todo', id: task, text: text(input.subject), isOpen: isOpen(input.status), at };
  return undefined;
}
